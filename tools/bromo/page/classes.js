// The tree of class loaders, and how far each class has come in its life.
import { ask, badge, byId, element, fillTable, foldout, javaName } from './common.js';

const STAGES = ['loaded', 'linked', 'initialized'];

let shown; // Drawing the same again would reset the reader's scrolling.

function describeClass({ name, state, cached }) {
  const isOnTheWay = !STAGES.includes(state); // Initialising, or failed at that.
  const reached = STAGES.indexOf(isOnTheWay ? 'linked' : state);
  const stages = STAGES.map((stage, i) => badge(i <= reached ? 'reached' : '', stage));
  if (isOnTheWay) stages[2] = badge('alarm', state);
  const origin = cached ? element('small', '', 'from the cache ') : '';
  return element('div', '', javaName(name), element('span', 'stages', origin, ...stages));
}

function describeLoader(loader, all) {
  const list = element('div', 'class-list', ...loader.classes.map(describeClass));
  const more = loader.matches - loader.classes.length;
  if (more > 0) list.append(element('small', '', `and ${more} more`));
  const children = all.filter(({ parent }) => parent === loader.id);
  const summary = [element('b', '', loader.name), element('small', '', ` ${loader.count} defined`)];
  return foldout(`loader ${loader.id}`, true, summary, list,
    ...children.map((child) => describeLoader(child, all)));
}

export async function showClasses() {
  const view = await ask('classes', byId('class-filter').value);
  if (shown === JSON.stringify(view)) return;
  shown = JSON.stringify(view);
  const boot = view.loaders.find(({ parent }) => parent === 0);
  const more = view.loaderCount - view.loaders.length;
  byId('loaders').replaceChildren(describeLoader(boot, view.loaders),
    more > 0 ? element('small', '', `and ${more} more loaders`) : '');
  byId('class-counts').textContent = `${view.unloadedCount} of the ${view.loadedCount} ever loaded`;
  fillTable(byId('unloaded'), ['Class', 'Loader', ''],
    view.unloaded.map(({ name, loader }) => [javaName(name), loader, badge('alarm', 'unloaded')]),
    'None since this view was opened');
}
