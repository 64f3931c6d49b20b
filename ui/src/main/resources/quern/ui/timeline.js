// Tasks on one time axis, by stage and executor, so that a straggler stands out.

import { card, html, legend, percent, styled, withTip } from './dom.js';
import { count, counted, duration, size } from './format.js';
import { operation } from './graph.js';

const SKEW_RATIO = 3;
const SKEW_MILLIS = 50;

export function timelineCard({ summary, stages }) {
  const ran = stages.filter(stage => stage.slowest.length > 0)
    .sort((a, b) => a.slowest[0].start - b.slowest[0].start);
  if (ran.length === 0) {
    return null;
  }
  const ends = ran.map(stage => Math.max(...stage.slowest.map(task => task.start + task.millis)));
  const start = ran[0].slowest[0].start;
  const axis = { start, span: Math.max(...ends) - start || 1, offset: start - summary.start };
  return card('timeline', 'Tasks',
    legend(['succeeded', 'done'], ['straggler', 'straggler'], ['spilled', 'spilled'],
      ['running', 'running'], ['failed', 'failed']),
    html('div.lane.axis', html('span'), html('div.track', ticks(axis))),
    ran.map(stage => drawStage(stage, axis)));
}

function ticks({ span, offset }) {
  const power = 10 ** Math.floor(Math.log10(span / 8));
  const step = [1, 2, 5, 10].map(factor => factor * power).find(length => span / length <= 8);
  const marks = [];
  for (let time = Math.ceil(offset / step) * step; time < offset + span * 0.95; time += step) {
    marks.push(styled(html('span', duration(Math.max(0, time))), { left: percent((time - offset) / span) }));
  }
  return marks;
}

/** How many times as long a task takes as the mean of its stage's other attempts; 0 if it hardly matters. */
function skewOf(task, { attempts, millis }) {
  const own = task.status === 'running' ? 0 : 1;
  const usual = (millis - own * task.millis) / (attempts - own);
  return attempts > own && task.millis - usual >= SKEW_MILLIS ? task.millis / usual : 0;
}

function drawStage({ number, rdds, totals, slowest }, axis) {
  const skew = Math.max(...slowest.map(task => skewOf(task, totals)));
  const facts = [
    counted(totals.attempts, 'task'),
    totals.failures > 0 && `${count(totals.failures)} failed`,
    `longest ${duration(Math.max(...slowest.map(task => task.millis)))}`,
    totals.shuffleRead > 0 && `read ${size(totals.shuffleRead)}`,
    totals.shuffleWrite > 0 && `wrote ${size(totals.shuffleWrite)}`,
    totals.spill > 0 && `spilled ${size(totals.spill)}`,
  ];
  return html('div.stage',
    html('div.about',
      html('b', `Stage ${number}`),
      html('span.chain', [...new Set(rdds.map(operation).reverse())].join(' → ')),
      skew >= SKEW_RATIO && html('span.badge.skew', `skew ${skew.toFixed(skew < 10 ? 1 : 0)}×`),
      html('span.facts', facts.filter(Boolean).join(' · '))),
    lanesOf(slowest).map(({ executor, tasks }) => html('div.lane',
      html('span', executor),
      html('div.track', tasks.map(task => drawTask(task, totals, axis))))));
}

/** An executor gets as many lanes as it had tasks at once. */
function lanesOf(tasks) {
  const lanes = [];
  for (const task of tasks) {
    const free = lanes.find(lane => lane.executor === task.executor && lane.end <= task.start + task.millis / 2);
    const lane = free ?? lanes[lanes.push({ executor: task.executor, tasks: [] }) - 1];
    lane.tasks.push(task);
    lane.end = task.start + task.millis;
  }
  return lanes.sort((a, b) => a.executor.localeCompare(b.executor, 'en', { numeric: true }));
}

function drawTask(task, totals, { start, span }) {
  const bar = html(`div.task.${task.status}`);
  bar.classList.toggle('straggler', task.status === 'succeeded' && skewOf(task, totals) >= SKEW_RATIO);
  bar.classList.toggle('spilled', task.spill > 0);
  styled(bar, { left: percent((task.start - start) / span), width: percent(task.millis / span) });
  return withTip(bar, `Partition ${task.partition}${task.attempt > 0 ? `, attempt ${task.attempt + 1}` : ''}`,
    ['Status', task.status],
    ['Time', duration(task.millis)],
    ['Executor', task.executor],
    ['Locality', task.locality],
    ['Shuffle read', size(task.shuffleRead)],
    ['Shuffle write', size(task.shuffleWrite)],
    ['Spilled', size(task.spill)],
    ['Error', task.error]);
}
