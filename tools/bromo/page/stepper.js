// The bytecode stepper.
import { ask, byId, element, fillTable } from './common.js';
import { meaningOf } from './instructions.js';

const STATES = {
  idle: 'Name a method, or choose one from the list',
  waiting: 'Waiting for a thread to run that method',
  running: 'Running',
  stopped: 'Stopped before the marked instruction',
};

let shown;

function showCode({ code, bci }) {
  const table = byId('code');
  fillTable(table, ['Line', 'PC', 'Instruction', 'Operand'],
    code.map((each) => [each.line < 0 ? '' : each.line, each.bci, each.name, each.operand]));
  const index = code.findIndex((each) => each.bci === bci);
  byId('meaning').replaceChildren(element('b', 'code', code[index].name), ' ', meaningOf(code[index].name));
  const current = table.rows[1 + index];
  current.className = 'current';
  byId('listing').scrollTop = current.offsetTop - byId('listing').clientHeight / 2;
}

function describeObject({ name, members }) {
  const table = element('table', '');
  fillTable(table, [], members.map((member) => [member.name, member.value]), 'No fields');
  return element('div', '', element('b', '', name), table);
}

function show(status) {
  if (shown === JSON.stringify(status)) return;
  shown = JSON.stringify(status);
  const isStopped = status.state === 'stopped';
  byId('stepper-state').textContent = STATES[status.state];
  byId('step').disabled = byId('over').disabled = !isStopped;
  byId('resume').disabled = status.state === 'idle';
  for (const section of document.querySelectorAll('.stopped')) section.hidden = !isStopped;
  if (!isStopped) return;

  byId('stopped-method').textContent = status.method;
  byId('stopped-thread').textContent = `of thread ${status.thread}`;
  showCode(status);
  fillTable(byId('operands'), ['Type', 'Value'],
    status.operands.toReversed().map(({ type, value }) => [type, value]), 'Empty');
  fillTable(byId('locals'), ['Slot', 'Name', 'Type', 'Value'],
    status.locals.map(({ slot, name, type, value }) => [slot, name, type, value]));
  byId('frames').textContent = status.frames.join('\n');
  byId('objects').replaceChildren(...status.objects.map(describeObject));
  if (status.objects.length === 0) byId('objects').append(element('small', '', 'The frame refers to none'));
}

export async function suggestMethods() {
  const { methods } = await ask('methods', byId('method').value.trim());
  byId('methods').replaceChildren(...methods.map((label) => new Option(label)));
}

// Asking also tells the VM that someone is still there, so that it keeps the thread stopped.
export async function controlStepper(action = 'status') {
  show(await ask('stepper', action, byId('method').value.trim()));
}
