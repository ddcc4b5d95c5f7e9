// The audit's table. Names from files only ever become text nodes.
'use strict';
const PAGE_LENGTH = 100;
const data = JSON.parse(document.getElementById('data').textContent);
const checks = data.checks;
const measures = [...checks.keys()].filter(check => checks[check].limit !== null);
const comparisons = [...checks.keys()].filter(check => checks[check].limit === null);
const takes = data.takes.map(([file, name, first, frames, fps, severity, ...found], index) => {
    const findings = found.map((finding, check) => {
        if (finding === null) return null;
        if (comparisons.includes(check)) return {words: `Its ${checks[check].title} ${finding}.`, flagged: true};
        const [value, joint, frame, plot] = finding;
        return {value, joint, frame, plot, flagged: value > checks[check].limit};
    });
    const words = [file, name, ...findings.map(finding => finding?.flagged && (finding.joint ?? finding.words))];
    return {rank: index + 1, file, name, first, frames, fps, severity, findings,
            flagged: findings.some(finding => finding?.flagged), words: words.filter(Boolean).join('\n').toLowerCase()};
});
const mismatchesOf = take => comparisons.filter(check => take.findings[check]);
const columns = [
    {title: 'Rank', order: (a, b) => a.rank - b.rank},
    {title: 'Take', order: (a, b) => (a.file > b.file) - (a.file < b.file)},
    ...measures.map(check => ({title: checks[check].title, check, descends: true,
                               order: (a, b) => (b.findings[check]?.value ?? -1) - (a.findings[check]?.value ?? -1)})),
    {title: 'Mismatch', descends: true, order: (a, b) => mismatchesOf(b).length - mismatchesOf(a).length},
];
const view = {column: columns[0], check: null, page: 0, opened: takes[0]?.flagged ? takes[0] : null};

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') node.addEventListener(name, value);
        else node.setAttribute(name, value);
    }
    node.append(...children.filter(child => child !== null));
    return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const amount = (finding, check) => `${+finding.value.toFixed(finding.value < 10 ? 1 : 0)} ${checks[check].unit}`;
const place = finding => finding.joint === null ? '\u00a0' : `frame ${finding.frame} \u00b7 ${finding.joint}`;

// The worst amount in each part of the take, on a scale that always shows the limit.
function plot(finding, check, showsLimit) {
    const limit = checks[check].limit, top = Math.max(1.25 * limit, 1, ...finding.plot);
    const bars = over => finding.plot.map((value, part) =>
        value > 0 && (value > limit) === over ? `M${part} 100v${-100 * value / top}h.85V100z` : '').join('');
    const length = Math.max(finding.plot.length, 1);
    return svg('svg', {viewBox: `0 0 ${length} 100`, preserveAspectRatio: 'none'},
               svg('path', {class: 'good', d: bars(false)}), svg('path', {class: 'bad', d: bars(true)}),
               showsLimit ? svg('path', {class: 'limit', d: `M0 ${100 - 100 * limit / top}H${length}`}) : null);
}

function measureCell(take, check) {
    const finding = take.findings[check];
    if (!finding) return html('td', {class: 'quiet'}, '\u2013');
    return html('td', {class: finding.flagged ? 'flag' : finding.value ? '' : 'quiet', title: place(finding)},
                finding.plot.length ? plot(finding, check, false) : null,
                html('b', {}, amount(finding, check)), html('small', {}, place(finding)));
}

function mismatchCell(take) {
    const found = mismatchesOf(take), words = found.map(check => take.findings[check].words).join(' ');
    if (!found.length) return html('td', {class: 'quiet'}, '\u2013');
    return html('td', {class: 'flag', title: words},
                html('b', {}, found.map(check => checks[check].title).join(', ')), html('small', {}, words));
}

function detailRow(take) {
    const plotted = measures.slice(0, 3).filter(check => take.findings[check]).map(check => html('figure', {},
        html('figcaption', {}, `${checks[check].title}: `, html('b', {}, amount(take.findings[check], check)), ' ',
             html('span', {class: 'quiet'}, place(take.findings[check]))),
        plot(take.findings[check], check, true),
        html('span', {class: 'axis'}, html('span', {}, `frame ${take.first}`),
             html('span', {}, `${+(take.first + take.frames - 1).toFixed(3)}`))));
    return html('tr', {class: 'detail'}, html('td', {colspan: columns.length},
        html('div', {class: 'plots'}, ...plotted),
        ...mismatchesOf(take).map(check => html('p', {}, take.findings[check].words)),
        html('p', {class: 'quiet'}, `${take.file} \u00b7 severity ${take.severity}`)));
}

function takeRows(take) {
    const toggle = () => {
        view.opened = view.opened === take ? null : take;
        draw();
        body.querySelector(`[data-rank="${take.rank}"]`).focus();
    };
    const about = take.name === null ? 'no animation' : `${take.name} \u00b7 ${take.frames} frames at ${+take.fps.toFixed(3)} fps`;
    const row = html('tr', {class: 'take', tabindex: 0, 'data-rank': take.rank, 'aria-expanded': view.opened === take,
                            click: toggle, keydown: event => event.key === 'Enter' && toggle()},
        html('td', {class: 'quiet'}, `${take.rank}`),
        html('td', {title: take.file}, html('b', {}, take.file), html('small', {}, about)),
        ...measures.map(check => measureCell(take, check)), mismatchCell(take));
    return view.opened === take ? [row, detailRow(take)] : [row];
}

function show(change) {
    Object.assign(view, {page: 0}, change);
    draw();
}

const search = html('input', {type: 'search', placeholder: 'Filter by file, take or joint', 'aria-label': 'Filter',
                              input: () => show({})});
const onlyFlagged = html('input', {type: 'checkbox', change: () => show({})});
const position = html('output');
const back = html('button', {click: () => show({page: view.page - 1})}, 'Previous');
const next = html('button', {click: () => show({page: view.page + 1})}, 'Next');
const headings = columns.map(column => html('th', {}, html('button', {click: () => show({column})}, column.title)));
const body = html('tbody');
const cards = [...document.querySelectorAll('.card')];

function draw() {
    const wanted = search.value.toLowerCase().split(/\s+/);
    const shown = takes.filter(take => (take.flagged || !onlyFlagged.checked) &&
                                       (view.check === null || take.findings[view.check]?.flagged) &&
                                       wanted.every(word => take.words.includes(word))).sort(view.column.order);
    const first = view.page * PAGE_LENGTH, page = shown.slice(first, first + PAGE_LENGTH);
    body.replaceChildren(...page.flatMap(takeRows));
    position.value = shown.length ? `${first + 1}\u2013${first + page.length} of ${shown.length}` : 'No take fits';
    back.disabled = first === 0;
    next.disabled = first + PAGE_LENGTH >= shown.length;
    columns.forEach((column, index) => {
        if (column === view.column) headings[index].setAttribute('aria-sort', column.descends ? 'descending' : 'ascending');
        else headings[index].removeAttribute('aria-sort');
    });
    cards.forEach(card => card.setAttribute('aria-pressed', +card.dataset.check === view.check));
}

for (const card of cards) {
    card.addEventListener('click', () => {
        const check = +card.dataset.check === view.check ? null : +card.dataset.check;
        show({check, column: columns.find(column => column.check === check) ?? columns[0]});
    });
}
document.querySelector('main').replaceChildren(
    html('nav', {}, search, html('label', {}, onlyFlagged, ' Only flagged'), position, back, next),
    html('table', {}, html('thead', {}, html('tr', {}, ...headings)), body));
draw();
