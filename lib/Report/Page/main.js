// Puts the page together, and keeps track of the selected loop.
/* global byId, html, countOf, formatNumber, formatShare, Model, isWithin, Pane, LoopList, describeLoop, makeMovable */
'use strict';

const model = new Model(JSON.parse(byId('data').textContent));

/** A column for each level of nesting, as in the text report: a loop's letter, and a bar down to its end. */
function drawMargin({origin}) {
  return model.loopsAround(origin).map((loop) => {
    const style = `left: ${14 * loop.depth}px`;
    if (loop.line < origin.line) return html('i', {class: loop.verdict, style});
    return html('button', {'class': loop.verdict, style, 'tabindex': -1, 'title': loop.summary,
      'data-mark': loop.verdict[0].toUpperCase(), 'onclick': () => select(loop, source)});
  });
}

function describeBriefly(loop) {
  const share = loop.cost > 0 && model.costUnit !== 'launches' && formatShare(loop.cost / model.totalCost);
  return [loop.verdict, loop.chimes && countOf(loop.chimes, 'chime'), share].filter(Boolean).join(' · ');
}

for (const line of model.sources.flatMap((file) => file.lines))
  line.hint = model.loopsAround(line.origin).filter((loop) => loop.line === line.origin.line).map(describeBriefly).join('; ');
const source = new Pane(byId('source'), model.sources, drawMargin);
const code = new Pane(byId('code'), model.code);
const list = new LoopList(model, select);

const lighter = {
  lightCode(line) {
    if (!line) return;
    code.mark('lit', [line]);
    source.mark('lit', source.linesFrom(line.origin));
    for (const pane of [source, code]) pane.revealNearest(pane.marked.lit);
  },
  lightSource(file, line) {
    for (const pane of [source, code]) {
      pane.mark('lit', pane.linesFrom({file, line}));
      pane.revealNearest(pane.marked.lit);
    }
  },
};

/** The code of loop. One that is an axis of a grid may have none but its kernel's. */
function findCode(loop) {
  const vector = model.regionsOf(loop).flatMap((region) => region.lines);
  const own = [...new Set([...vector, ...code.lines.filter((line) => isWithin(line.loop, loop) || line.nest === loop)])];
  return own.length || loop.verdict !== 'gpu' ? own : code.lines.filter((line) => line.nest && isWithin(loop, line.nest));
}

/** Names the loop in the page's address, so that a link or a reload comes back to it. */
const addressOf = (loop) => `#${encodeURIComponent(loop.function)}:${loop.line}${loop.column ? `:${loop.column}` : ''}`;

/** Shows loop everywhere. The pane in which it was chosen, if any, stays where it is. */
function select(loop, fixedPane) {
  const isNew = loop !== list.current;
  list.mark(loop);
  const own = source.lines.filter((line) => model.loopsAround(line.origin).includes(loop));
  for (const [pane, lines] of [[source, own], [code, findCode(loop)]]) {
    pane.pick(lines, loop.line);
    if (pane !== fixedPane) pane.scrollTo(lines[0]);
  }
  byId('details').replaceChildren(describeLoop(loop, model, lighter));
  if (isNew) byId('details').scrollTop = 0;
  history.replaceState(null, '', addressOf(loop));
}

function selectAddressed() {
  const hasCharts = (loop) => loop.cost > 0 || loop.regions.length > 0 || loop.graph.nodes.length > 0;
  const loop = model.loops.find((other) => addressOf(other) === location.hash) || model.loops.find(hasCharts) || model.loops[0];
  if (loop) select(loop);
}

function summarize({run, costUnit}) {
  if (!run) return '';
  if (run.loops) return `The run took ${formatNumber(run.cycles)} simulated cycles. The hottest loop comes first.`;
  return `The run copied ${countOf(run.bytes_to_device, 'byte')} to the device and ${formatNumber(run.bytes_to_host)} back. ` +
    (costUnit === 'milliseconds' ? 'The hottest kernel comes first.' : 'No time was spent on a GPU.');
}

for (const [pane, other] of [[source, code], [code, source]]) {
  pane.linkTo(other, (line) => {
    const loop = model.loops.find((owner) => owner.regions.some((region) => region.lines.includes(line))) || line.loop;
    if (loop && loop !== list.current) select(loop, pane);
  });
}
document.querySelectorAll('[role=separator]').forEach(makeMovable);
document.title = `${model.title} - vmcc`;
byId('title').textContent = model.title;
byId('summary').textContent = summarize(model);
byId('source').style.setProperty('--levels', model.loops.reduce((most, loop) => Math.max(most, loop.depth + 1), 0));
byId('details').append(html('p', {}, model.isListing ? 'The listing has no vector instructions.'
  : 'No loops were compiled. On VMIPS, objects hold no verdicts: ask for the report where the C files are named.'));
selectAddressed();
addEventListener('hashchange', selectAddressed);
// The charts carry their colours, so they are drawn again for a new scheme.
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => list.current && select(list.current));
