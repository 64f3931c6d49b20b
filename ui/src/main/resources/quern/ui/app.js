// Polls the server, and draws what the address names: an activity, the latest one, or memory.

import { activityList, activityPage } from './activity.js';
import { html, redraw } from './dom.js';
import { budget, memoryPage, sample } from './memory.js';

const POLL_MILLIS = 700;
const byId = id => document.getElementById(id);
const drawn = new Map();
let latestRefresh = 0;
let detail = null;

async function fetchJson(path) {
  const response = await fetch(`api/${path}`);
  return response.ok ? response.json() : null;
}

/** Draws only what has changed, so that selected text stays selected. */
function draw(id, data, render) {
  const text = JSON.stringify(data);
  if (drawn.get(id) !== text) {
    drawn.set(id, text);
    redraw(byId(id), ...render());
  }
}

function notice(title, text) {
  return [html('div.notice', html('h2', title), html('p', text))];
}

function drawActivity(id) {
  draw('main', [id, detail], () => {
    if (detail) {
      return activityPage(detail);
    }
    return id
      ? notice('Not in the history', 'Only the latest queries and jobs are kept.')
      : notice('Nothing has run yet', 'Queries and jobs appear here as they start.');
  });
}

function isCurrent(summary) {
  return summary && summary.status !== 'running' && JSON.stringify(summary) === JSON.stringify(detail?.summary)
    && detail.stages.every(stage => stage.slowest.every(task => task.status !== 'running'));
}

async function refresh() {
  const turn = ++latestRefresh;
  const route = location.hash.slice(1);
  const { activities, memory } = await fetchJson('overview');
  const id = route === 'memory' ? null : Number(route) || activities[0]?.id;
  const summary = activities.find(activity => activity.id === id);
  const fetched = isCurrent(summary) ? detail : summary && await fetchJson(`activities/${id}`);
  if (turn !== latestRefresh) {
    return;
  }
  detail = fetched;
  sample(memory);
  byId('to-memory').classList.toggle('current', route === 'memory');
  byId('to-activity').classList.toggle('current', route !== 'memory');
  draw('budget', [memory.used, memory.limit], () => budget(memory));
  draw('activities', [id, activities], () => activityList(activities, id));
  if (route === 'memory') {
    draw('main', turn, () => memoryPage(memory));
  } else {
    drawActivity(id);
  }
}

async function update() {
  const connection = byId('connection');
  try {
    await refresh();
    Object.assign(connection, { className: 'live', textContent: 'Live' });
  } catch (error) {
    Object.assign(connection, { className: '', textContent: 'Disconnected' });
    throw error;
  }
}

function poll() {
  update().finally(() => setTimeout(poll, POLL_MILLIS));
}

addEventListener('hashchange', () => {
  byId('main').scrollTo(0, 0);
  update();
});
// A list that is redrawn between press and release would lose the click.
byId('activities').addEventListener('pointerdown', event => {
  if (event.button === 0 && event.pointerType === 'mouse' && !event.ctrlKey && !event.metaKey) {
    event.target.closest('a')?.click();
  }
});
addEventListener('pointermove', () => { byId('tip').hidden = true; }, { capture: true });
poll();
