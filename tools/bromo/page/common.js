// What the views share. Text from the VM enters the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export class ProcessEnded extends Error {}

export async function ask(view, first = '', second = '') {
  const body = new URLSearchParams({ first, second });
  const response = await fetch(`vm/${view}`, { method: 'POST', body }).catch(() => null);
  if (response === null || response.status === 410) throw new ProcessEnded();
  if (!response.ok) throw new Error((await response.text()).replace(/^[\w.]+Exception: /, ''));
  return response.json();
}

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function fillTable(table, headings, rows, whenEmpty = 'None') {
  const row = (tag, cells) => element('tr', '', ...cells.map((cell) => element(tag, '', cell)));
  if (rows.length === 0) return table.replaceChildren(element('caption', 'faint', whenEmpty));
  table.replaceChildren(row('th', headings), ...rows.map((cells) => row('td', cells)));
}

export function bar(className, fraction) {
  const filled = element('div', className);
  filled.style.width = `${Math.min(100, 100 * fraction)}%`;
  return element('div', 'bar', filled);
}

// A <details> that stays as the reader left it when its view is drawn again.
const isOpen = new Map();
export function foldout(key, openAtFirst, summary, ...children) {
  const node = element('details', '', element('summary', '', ...summary), ...children);
  node.open = isOpen.get(key) ?? openAtFirst;
  node.firstChild.addEventListener('click', () => isOpen.set(key, !node.open));
  return node;
}

export function size(bytes) {
  if (bytes < 1 << 20) return `${Math.ceil(bytes / 1024)} KB`;
  if (bytes < 1 << 30) return `${(bytes / (1 << 20)).toFixed(1)} MB`;
  return `${(bytes / (1 << 30)).toFixed(1)} GB`;
}

export const badge = (className, text) => element('span', `stage ${className}`, text);

// A qualified name, with its package faint. If it is cut short, hovering shows it whole.
export function javaName(name) {
  const [prefix] = name.match(/^([a-z]\w*\.(?=.*[A-Z$]))*/);
  const node = element('span', 'code name', element('span', 'package', prefix), name.slice(prefix.length));
  return Object.assign(node, { title: name });
}
