// Chooses the view, and keeps it fresh.
import { showClasses } from './classes.js';
import { ProcessEnded, byId } from './common.js';
import { sampleHeap, showHeap } from './heap.js';
import { controlStepper, suggestMethods } from './stepper.js';
import { showThreads } from './threads.js';

const PERIOD_MILLIS = 500;
const VIEWS = { heap: showHeap, classes: showClasses, threads: showThreads, stepper() {} };

let queue = Promise.resolve();
let hasEnded = false;

// One at a time, so that an old answer never replaces a newer one.
function run(task) {
  queue = queue.then(task).catch((error) => {
    hasEnded = error instanceof ProcessEnded;
    byId('problem').textContent = hasEnded ? 'The process has ended.' : error.message;
    byId('problem').hidden = false;
  });
  return queue;
}

async function refresh() {
  const chosen = Object.keys(VIEWS).find((name) => location.hash === `#${name}`) ?? 'heap';
  for (const link of document.querySelectorAll('nav a')) {
    const name = link.hash.slice(1);
    link.ariaCurrent = name === chosen ? 'page' : null;
    byId(`${name}-view`).hidden = name !== chosen;
  }
  await sampleHeap();
  await controlStepper();
  await VIEWS[chosen]();
}

async function refreshUntilTheEnd() {
  await run(refresh);
  if (!hasEnded) setTimeout(refreshUntilTheEnd, PERIOD_MILLIS);
}

function onOrder(target, type, action) {
  target.addEventListener(type, (event) => {
    event.preventDefault();
    byId('problem').hidden = true;
    run(() => controlStepper(action));
  });
}

onOrder(byId('controls'), 'submit', 'break');
for (const action of ['step', 'over', 'resume']) onOrder(byId(action), 'click', action);
addEventListener('hashchange', () => run(refresh));
byId('class-filter').addEventListener('input', () => run(showClasses));
for (const type of ['focus', 'input']) byId('method').addEventListener(type, () => run(suggestMethods));
refreshUntilTheEnd();
