// Uses the set-piece report as a person would, and leaves what it saw in the page's title.
const seen = {}, all = selector => [...document.querySelectorAll(selector)];
const rows = table => all(`#table-${table} tbody tr`).map(row => [...row.cells].slice(0, 4).map(cell => cell.textContent));
const follow = words => {
    location.hash = all('a').find(node => node.textContent === words).hash;
    dispatchEvent(new Event('hashchange'));
};
seen.level = rows('instances');
document.getElementById('instances-total_triangles').click();
seen.reversed = rows('instances');
follow('<img src=x>');
follow('main');
follow('inner');
seen.inner = rows('instances');
seen.textures = rows('textures').length;
seen.images = all('img').length;
document.title = JSON.stringify(seen);
