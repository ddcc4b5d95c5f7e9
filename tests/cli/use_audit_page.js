// Uses the audit's table as a person would, and leaves what it saw in the page's title.
const seen = {}, all = selector => [...document.querySelectorAll(selector)];
const files = () => all('tr.take td:nth-child(2) b').map(node => node.textContent);
const press = (selector, words) => all(selector).find(node => node.textContent.startsWith(words)).click();
const type = value => Object.assign(all('[type=search]')[0], {value}).dispatchEvent(new Event('input'));
seen.first = files();
seen.plots = all('figure svg').length;
press('nav button', 'Next');
seen.second = files();
press('.card', 'ground penetration');
seen.sunk = files();
press('.card', 'ground penetration');
press('th button', 'Take');
type('CLEAN 10');
seen.found = files();
seen.images = all('img').length;
document.title = JSON.stringify(seen);
