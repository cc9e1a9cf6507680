// The spaces, the ages of survivors, and the pauses.
import { ask, bar, byId, element, fillTable, size } from './common.js';

const SPACES = ['eden', 'survivor', 'old'];
const REGIONS = { F: 'free', E: 'eden', S: 'survivor', O: 'old', H: 'humongous' };
const WINDOW_MILLIS = 60_000;

let pauses = [];
let usage = []; // {time, used}, where `used` has a size for each of SPACES.
let latest;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const millis = (number) => `${number.toFixed(2)} ms`;

// Runs whichever view is shown, so that the timeline has no gaps.
export async function sampleHeap() {
  latest = await ask('heap', pauses.at(-1)?.number ?? 0);
  for (const pause of latest.pauses) {
    usage.push({ time: pause.start, used: pause.before });
    usage.push({ time: pause.start + pause.millis, used: pause.after });
  }
  usage.push({ time: latest.uptime, used: SPACES.map((_, i) => latest.pools[i].used) });
  usage = usage.filter(({ time }) => time > latest.uptime - WINDOW_MILLIS);
  pauses = [...pauses, ...latest.pauses].slice(-5000);
  byId('process').textContent = `${latest.command} \u00b7 up ${Math.round(latest.uptime / 1000)} s`;
}

function showSpaces() {
  byId('collectors').textContent = `${latest.collectors}, at most ${size(latest.max)}`;
  byId('pools').replaceChildren(...latest.pools.map(({ name, used, committed }, i) =>
    element('div', 'pool', name, bar(SPACES[i] ?? 'other', committed && used / committed),
      element('span', '', `${size(used)} of ${size(committed)}`))));
  // Long runs of free regions would hide the others.
  const regions = [...latest.regions.replace(/F{32,}/g, 'F'.repeat(32))];
  byId('region-legend').hidden = regions.length === 0;
  byId('regions').replaceChildren(...regions.map((letter) =>
    Object.assign(element('div', REGIONS[letter]), { title: REGIONS[letter] })));
}

function showAges() {
  const young = pauses.findLast(({ title }) => title.startsWith('Young'));
  if (!young) return byId('ages').replaceChildren(element('small', '', 'No young collection yet'));
  const promoted = sum(pauses.map((pause) => pause.promoted));
  byId('promotion').textContent = `promoted at age ${young.threshold}; ${size(promoted)} so far`;
  const tallest = Math.max(1, young.promoted, ...young.ages);
  const column = (className, label, bytes) => {
    const filled = Object.assign(element('div', className), { title: size(bytes) });
    filled.style.height = `${(72 * bytes) / tallest}%`;
    const amount = element('small', 'amount', bytes > 0 ? size(bytes).replace(/ (.)B/, '$1') : '');
    return element('div', '', amount, filled, element('small', '', label));
  };
  byId('ages').replaceChildren(
    ...young.ages.slice(1).map((bytes, i) => column('survivor', i + 1, bytes)),
    column('old', 'old', young.promoted));
}

function drawTimeline() {
  const canvas = byId('timeline');
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const useColour = (name) => {
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${name}`);
  };
  const [margin, floor, bottom, start] = [70, height - 70, height - 20, usage[0].time];
  const x = (time) => margin + ((width - margin) * (time - start)) / (latest.uptime - start + 1);

  // Each space is drawn with those that are older stacked under it.
  const most = Math.max(1, ...usage.map(({ used }) => sum(used)));
  SPACES.forEach((space, i) => {
    useColour(space);
    pen.beginPath();
    pen.moveTo(margin, floor);
    for (const { time, used } of usage) pen.lineTo(x(time), floor * (1 - sum(used.slice(i)) / most));
    pen.lineTo(width, floor);
    pen.fill();
  });

  const shown = pauses.filter((pause) => pause.start >= start);
  const longest = Math.max(0.1, ...shown.map((pause) => pause.millis));
  for (const pause of shown) {
    useColour(pause.title === 'Full' ? 'accent' : 'ink');
    pen.fillRect(x(pause.start) - 1, bottom, 2, -4 - (36 * pause.millis) / longest);
  }
  useColour('faint');
  pen.font = '12px system-ui, sans-serif';
  pen.fillText(size(most), 0, 12);
  pen.fillText('0', 0, floor);
  pen.fillText(`${longest.toFixed(1)} ms`, 0, bottom - 30);

  const step = [1000, 2000, 5000, 10_000].find((each) => (latest.uptime - start) / each <= 12);
  pen.textAlign = 'right';
  for (let time = Math.ceil(start / step) * step; time < latest.uptime; time += step) {
    pen.fillText(`${time / 1000} s`, x(time), height - 3);
  }
  useColour('line');
  pen.fillRect(margin, bottom, width, 1);
}

// A bar with a part for each phase, and the name of the longest.
function describePhases({ phases }) {
  if (phases.length === 0) return '';
  const describe = (phase) => `${phase.name} ${millis(phase.millis)}`;
  const parts = phases.map((phase) => {
    const part = Object.assign(element('div', ''), { title: describe(phase) });
    part.style.flexGrow = 1e6 * phase.millis;
    return part;
  });
  const longest = phases.reduce((a, b) => (b.millis > a.millis ? b : a));
  const cell = element('div', 'share', element('div', 'bar phases', ...parts), element('small', '', describe(longest)));
  return Object.assign(cell, { title: phases.map(describe).join('\n') });
}

function showPauses() {
  fillTable(byId('pauses'), ['At', 'Kind', 'Cause', 'Length', 'Heap', 'Promoted', 'Phases'],
    pauses.slice(-12).reverse().map((pause) => [
      `${(pause.start / 1000).toFixed(1)} s`, pause.title, pause.cause, millis(pause.millis),
      `${size(sum(pause.before))} \u2192 ${size(sum(pause.after))}`,
      pause.promoted ? size(pause.promoted) : '',
      describePhases(pause),
    ]));
}

export function showHeap() {
  showSpaces();
  showAges();
  drawTimeline();
  showPauses();
}
