// The list of queries and jobs, and the page of one.

import { figures, html, meter } from './dom.js';
import { count, duration, size, timeOfDay } from './format.js';
import { graphCard } from './graph.js';
import { planCard } from './plan.js';
import { timelineCard } from './timeline.js';

export function activityList(activities, chosenId) {
  return activities.map(activity => Object.assign(
    html(activity.id === chosenId ? 'a.current' : 'a',
      html('div.meta',
        html(`i.dot.${activity.status}`),
        html('span', `${activity.id} · ${activity.kind}`),
        activity.status !== 'succeeded' && html(`span.word.${activity.status}`, activity.status),
        html('span.time', duration(activity.millis))),
      html('div.title', activity.title),
      activity.status === 'running' && meter(activity.tasksDone / activity.tasks)),
    { href: `#${activity.id}` }));
}

export function activityPage(detail) {
  const hasStages = detail.stages.length > 0;
  return [
    overview(detail),
    ...detail.plans.map((plan, i) => planCard(plan, detail.plans.length > 1 ? `Plan ${i + 1}` : 'Plan')),
    hasStages && graphCard(detail.stages),
    hasStages && timelineCard(detail),
  ];
}

function overview({ summary, sql, origin, error, stages, abridged }) {
  const total = name => stages.reduce((sum, stage) => sum + stage.totals[name], 0);
  const done = summary.tasksDone < summary.tasks ? `${count(summary.tasksDone)} of ` : '';
  return html('section.card.overview',
    html('div.heading',
      html('h1', `${summary.kind} ${summary.id}`),
      html(`span.badge.${summary.status}`, summary.status),
      html('span.origin', `${origin} · ${timeOfDay(summary.start)}`)),
    sql && html('pre.sql.scroll', sql),
    error && html('pre.error', error),
    figures(
      ['Elapsed', duration(summary.millis)],
      ['Task time', duration(total('millis'))],
      ['Jobs', count(summary.jobs)],
      ['Tasks', done + count(summary.tasks)],
      ['Shuffled', size(total('shuffleWrite'))],
      ['Spilled', size(total('spill'))]),
    abridged && html('p.abridged', 'Too large to keep whole: it shows the latest stages and their slowest tasks.'));
}
