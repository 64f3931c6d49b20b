// The RDD graph: stages from left to right, and in each its RDDs from top to bottom.

import { card, html, legend, svg, withTip } from './dom.js';
import { clip, count, counted } from './format.js';

const NODE = { width: 164, height: 36, gapX: 10, gapY: 16 };
const STAGE = { padding: 12, heading: 44, gap: 40 };
const CHANNEL = 7;

export function graphCard(stages) {
  const boxes = place(stages);
  const shuffles = routeShuffles(boxes);
  const top = Math.min(0, ...shuffles.map(shuffle => shuffle.y)) - 2;
  const width = boxes.at(-1).right + 4;
  const height = Math.max(...boxes.map(box => box.height)) - top + 2;
  return card('graph', 'RDD graph',
    legend(['narrow', 'narrow dependency'], ['shuffle', 'shuffle'], ['cached', 'cached']),
    html('div.scroll',
      svg('svg', { width, height, viewBox: `-2 ${top} ${width} ${height}`, role: 'img', 'aria-label': 'RDD graph' },
        svg('defs', {}, arrowhead('narrow'), arrowhead('shuffle')),
        boxes.map(drawStage),
        shuffles.map(shuffle => edge('shuffle', shuffle.path)))));
}

/** What made an RDD: an operator's name, a method of the API, or else its class. */
export function operation(rdd) {
  return (rdd.site || rdd.name || rdd.type).split(' ', 1)[0];
}

function place(stages) {
  let left = 0;
  return stages.map(stage => {
    const layers = layersOf(stage.rdds);
    const across = nodes => nodes * (NODE.width + NODE.gapX) - NODE.gapX;
    const width = across(Math.max(...layers.map(layer => layer.length))) + 2 * STAGE.padding;
    const nodes = new Map(layers.flatMap((layer, depth) => layer.map((rdd, i) => [rdd.id, {
      rdd,
      depth,
      isLeftmost: i === 0,
      x: left + (width - across(layer.length)) / 2 + i * (NODE.width + NODE.gapX),
      y: STAGE.heading + depth * (NODE.height + NODE.gapY),
    }])));
    const height = STAGE.heading + layers.length * (NODE.height + NODE.gapY) - NODE.gapY + STAGE.padding;
    const box = { stage, nodes, left, right: left + width, height };
    left = box.right + STAGE.gap;
    return box;
  });
}

/** Each RDD lies one layer below the lowest of its parents. */
function layersOf(rdds) {
  const byId = new Map(rdds.map(rdd => [rdd.id, rdd]));
  const depths = new Map();
  const depthOf = rdd => {
    if (!depths.has(rdd)) {
      const parents = rdd.narrow.map(id => byId.get(id)).filter(Boolean);
      depths.set(rdd, Math.max(-1, ...parents.map(depthOf)) + 1);
    }
    return depths.get(rdd);
  };
  const layers = [];
  rdds.forEach(rdd => (layers[depthOf(rdd)] ??= []).push(rdd));
  return layers;
}

/** A shuffle crosses the gap to the next stage, or else takes a free channel above the stages. */
function routeShuffles(boxes) {
  const writers = new Map(boxes.map(box => [box.stage.rdds[0].id, box]));
  const links = boxes.flatMap(box => [...box.nodes.values()].flatMap(reader =>
    [...new Set(reader.rdd.shuffled)].filter(id => writers.has(id))
      .map(id => ({ from: writers.get(id), writer: writers.get(id).nodes.get(id), to: box, reader }))));
  const channels = [];
  links.sort((a, b) => (a.to.left - a.from.left) - (b.to.left - b.from.left));
  return links.map(({ from, writer, to, reader }) => {
    const rise = from.right + STAGE.gap / 3;
    const departure = `M${writer.x + NODE.width} ${writer.y + NODE.height / 2} H${rise}`;
    const fromLeft = `V${reader.y + NODE.height / 2} H${reader.x}`;
    if (to.left === from.right + STAGE.gap && reader.isLeftmost) {
      return { y: 0, path: `${departure} ${fromLeft}` };
    }
    const drop = reader.depth === 0 ? reader.x + NODE.width - 20 : to.left - STAGE.gap / 3;
    const free = channels.findIndex(spans => spans.every(([start, end]) => end < rise || drop < start));
    const channel = free < 0 ? channels.push([]) - 1 : free;
    channels[channel].push([rise, drop]);
    const y = -CHANNEL * (channel + 1.5);
    return { y, path: `${departure} V${y} H${drop} ${reader.depth === 0 ? `V${reader.y}` : fromLeft}` };
  });
}

function drawStage({ stage, nodes, left, right, height }) {
  const hasRun = stage.job != null;
  const state = hasRun ? `job ${stage.job} · ${counted(stage.totals.attempts, 'task')}` : 'not run';
  const narrow = [...nodes.values()].flatMap(child =>
    child.rdd.narrow.filter(id => nodes.has(id)).map(id => narrowEdge(nodes.get(id), child)));
  return svg(hasRun ? 'g.stage' : 'g.stage.idle', {},
    svg('rect.frame', { x: left, y: 0, width: right - left, height, rx: 8 }),
    svg('text.name', { x: left + STAGE.padding, y: 19 }, `Stage ${stage.number}`),
    svg('text.small', { x: left + STAGE.padding, y: 34 }, state),
    narrow,
    [...nodes.values()].map(drawNode));
}

function drawNode({ rdd, x, y }) {
  const title = rdd.site && rdd.name ? rdd.name : operation(rdd);
  const about = rdd.site ? rdd.site.split(' at ')[1] : rdd.name?.slice(title.length + 1);
  return withTip(
    svg(rdd.cached ? 'g.rdd.cached' : 'g.rdd', { transform: `translate(${x} ${y})` },
      svg('rect', { width: NODE.width, height: NODE.height, rx: 6 }),
      svg('text.name', { x: 8, y: 15 }, clip(title, 17)),
      svg('text.small', { x: NODE.width - 7, y: 15, 'text-anchor': 'end' }, `×${rdd.partitions}`),
      svg('svg', { width: NODE.width - 4, height: NODE.height },
        svg('text.small', { x: 8, y: 29 }, clip(about || `RDD ${rdd.id}`, 26)))),
    `${rdd.type}[${rdd.id}]`, ['Name', rdd.name], ['Made by', rdd.site], ['Partitions', count(rdd.partitions)]);
}

function narrowEdge(parent, child) {
  const middle = NODE.width / 2;
  return edge('narrow',
    `M${parent.x + middle} ${parent.y + NODE.height} V${child.y - NODE.gapY * 0.65} H${child.x + middle} V${child.y}`);
}

function edge(kind, path) {
  return svg(`path.edge.${kind}`, { d: path, 'marker-end': `url(#${kind}-arrow)` });
}

function arrowhead(kind) {
  return svg(`marker.${kind}`,
    { id: `${kind}-arrow`, markerWidth: 7, markerHeight: 8, refX: 6, refY: 4, orient: 'auto', markerUnits: 'userSpaceOnUse' },
    svg('path', { d: 'M0 0 L7 4 L0 8 z' }));
}
