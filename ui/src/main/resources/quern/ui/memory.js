// The memory budget over time, and what is cached in it.

import { card, figures, html, meter, svg, table } from './dom.js';
import { count, duration, size } from './format.js';

const WINDOW_MILLIS = 120_000;
const samples = [];

export function sample({ used }) {
  const time = performance.now();
  samples.push({ time, used });
  while (samples[0].time < time - WINDOW_MILLIS) {
    samples.shift();
  }
}

export function budget({ used, limit }) {
  return [html('span', `${used === 0 ? 0 : size(used)} of ${size(limit)}`), meter(used / limit)];
}

export function memoryPage({ used, limit, heapUsed, heapLimit, rdds, tables }) {
  const peak = Math.max(...samples.map(point => point.used));
  return [
    card('memory', 'Memory', html('span.origin', `the last ${duration(span())}`),
      chart(peak),
      figures(
        ['In use', size(used)],
        ['Highest shown', size(peak)],
        ['Budget', size(limit)],
        ['Java heap', `${size(heapUsed)} of ${size(heapLimit)}`])),
    card('cached', 'Cached RDDs', null, rdds.length === 0
      ? html('p.quiet', 'No RDD is cached.')
      : table(['RDD', 'Level', '>Partitions', '', '>In memory', '>On disk'], rdds.map(cachedRow))),
    card('tables', 'Tables and cached DataFrames', null, tables.length === 0
      ? html('p.quiet', 'No rows are held.')
      : table(['Name', '>In memory', '>On disk'], tables.map(held => html('tr', html('td', held.name), sizes(held))))),
  ];
}

function span() {
  return samples.at(-1).time - samples[0].time;
}

function chart(peak) {
  const now = samples.at(-1).time;
  const points = samples.map(({ time, used }) =>
    [100 - 100 * (now - time) / (span() || 1), 100 - 90 * used / (peak || 1)]);
  return svg('svg.chart', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': 'Memory in use' },
    svg('polygon', { points: `${points[0][0]},100 ${points.join(' ')} 100,100` }),
    svg('polyline', { points: points.join(' ') }));
}

function cachedRow({ rdd, level, usage }) {
  return html('tr',
    html('td', html('b', rdd.name ?? `${rdd.type}[${rdd.id}]`), ' ', html('span.quiet', rdd.site)),
    html('td', level),
    html('td.number', `${count(usage.partitions)} of ${count(rdd.partitions)}`),
    html('td.share', meter(usage.partitions / rdd.partitions)),
    sizes(usage));
}

function sizes({ memoryBytes, diskBytes }) {
  return [html('td.number', size(memoryBytes)), html('td.number', size(diskBytes))];
}
