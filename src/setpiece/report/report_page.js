// The report's tables, for the set piece or timeline that the address names. Names only ever become text nodes.
'use strict';
const {tables, report} = JSON.parse(document.getElementById('data').textContent);
const whole = {...report.totals, path: report.within};
const parts = new Map([whole, ...report.setpieces].map(part => [part.path, part]));
const FIRST_ORDER = {setpieces: 'triangles', instances: 'total_triangles', textures: 'bytes', bodies: 'total_bodies'};
const orders = new Map(tables.map(table => [table, {key: FIRST_ORDER[table.name], descends: true}]));
const collator = new Intl.Collator('en', {numeric: true}), digits = new Intl.NumberFormat('en');

function html(tag, attributes, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') node.addEventListener(name, value);
        else if (value !== null) node.setAttribute(name, value);
    }
    for (const child of children.flat()) node.append(child);
    return node;
}

const address = part => `#${encodeURIComponent(part.path)}`;
const link = (part, words) => html('a', {href: address(part)}, words);
const idOf = part => part.path.slice(part.path.lastIndexOf('/') + 1);
const shownPart = () => [...parts.values()].find(part => address(part) === location.hash) ?? whole;

function inWords(value, column) {
    if (Array.isArray(value)) return value.map(item => inWords(item, column)).join(' \u00b7 ') || '\u2013';
    if (typeof value !== 'number') return value ?? '\u2013';
    if (column.holds !== 'bytes' || value === 0) return digits.format(value);
    return value < 2 ** 20 ? `${(value / 2 ** 10).toFixed(1)} KiB` : `${(value / 2 ** 20).toFixed(2)} MiB`;
}

// An asset's own figures hold anywhere; only how often it is used depends on the part.
function rowsWithin(table, part) {
    const rows = report[table.name], uses = new Map(Object.entries(part.uses));
    if (table.name === 'setpieces') return rows.filter(row => row.parent === part.path);
    return rows.map(row => {
        const users = (row.users ?? [row.file]).filter(user => uses.has(user));
        const count = users.reduce((sum, user) => sum + uses.get(user), 0);
        return {...row, users, count, total_triangles: count * row.triangles, total_bodies: count * row.bodies};
    }).filter(row => row.count > 0);
}

function compare(first, second) {
    const [a, b] = [first, second].map(value => (Array.isArray(value) ? value[0] : value) ?? -1);
    return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(a, b);
}

function heading(table, column) {
    const order = orders.get(table), isChosen = order.key === column.key, id = `${table.name}-${column.key}`;
    const click = () => {
        orders.set(table, {key: column.key, descends: isChosen ? !order.descends : column.holds !== 'words'});
        draw();
        document.getElementById(id).focus();
    };
    return html('th', {class: column.holds, 'aria-sort': !isChosen ? null : order.descends ? 'descending' : 'ascending'},
                html('button', {id, click}, column.title));
}

// `most` is the greatest value of the column that the table is sorted by, and 0 for any other.
function cell(row, column, most) {
    const value = row[column.key], words = inWords(value, column);
    const look = value === 'missing' ? 'error' : !value || value.length === 0 ? 'quiet' : most ? 'ranks' : '';
    return html('td', {class: `${column.holds} ${look}`, title: column.holds === 'words' ? words : null,
                       style: most ? `--share: ${100 * value / most}%` : null},
                column.key === 'path' ? link(row, idOf(row)) : words);
}

function section(table, part) {
    const {key, descends} = orders.get(table), wanted = search.value.toLowerCase().split(/\s+/);
    const textOf = row => table.columns.map(column => row[column.key]).join('\n').toLowerCase();
    const rows = rowsWithin(table, part).filter(row => wanted.every(word => textOf(row).includes(word)))
        .sort((a, b) => compare(a[key], b[key]) * (descends ? -1 : 1));
    if (rows.length === 0) return [];
    const most = rows.reduce((greatest, row) => Math.max(greatest, row[key]), 0);
    const mostOf = column => column.key === key && column.holds !== 'words' ? most : 0;
    const title = table.name !== 'setpieces' ? table.title : part.path ? 'Timelines' : 'Set pieces';
    return html('section', {id: `table-${table.name}`}, html('h2', {}, title, html('span', {}, ` ${rows.length}`)),
        html('div', {class: 'scroll'}, html('table', {},
            html('thead', {}, html('tr', {}, table.columns.map(column => heading(table, column)))),
            html('tbody', {}, rows.map(row => html('tr', {}, table.columns.map(column => cell(row, column, mostOf(column)))))))));
}

function trail(part) {
    if (part === whole) return [link(whole, `${report.level} ${report.within}`.trim())];
    return [...trail(parts.get(part.parent)), html('span', {}, ' / '), link(part, idOf(part))];
}

function problems(part) {
    const found = report.problems.filter(problem => !part.path || `${problem.path}/`.startsWith(`${part.path}/`));
    if (found.length === 0) return [];
    return html('details', {open: found.length <= 5 ? '' : null}, html('summary', {}, `Problems: ${found.length}`),
        found.map(problem => html('p', {class: problem.severity}, [problem.path, problem.text].filter(Boolean).join(': '))));
}

function draw() {
    const part = shownPart();
    const sums = tables[0].columns.filter(column => column.holds !== 'words').map(column =>
        html('div', {}, html('dt', {}, column.title), html('dd', {}, inWords(part[column.key], column))));
    title.replaceChildren(html('span', {}, 'sinew setpiece report '), ...trail(part));
    body.replaceChildren(...[html('dl', {}, sums), problems(part), ...tables.map(table => section(table, part))].flat());
}

const title = html('h1', {}), body = html('div', {});
const search = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter', input: draw});
document.querySelector('main').replaceChildren(
    html('header', {}, title, html('b', {class: report.status}, report.status === 'red' ? 'Red' : 'Green'), search), body);
addEventListener('hashchange', () => {
    search.value = '';
    draw();
});
draw();
