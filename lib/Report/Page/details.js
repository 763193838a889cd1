// All that is known about one loop.
/* exported describeLoop, describeCost */
/* global html, prose, formatNumber, formatShare, countOf, baseName, groupBy, sumOf, simplifyGraph, drawDependences,
   drawConvoys, drawRate, drawShares, drawGrid, drawCopies */
'use strict';

const LISTS = {
  blockers: 'Also blocked by',
  advice: 'Advice',
  transformations: 'Transformations',
  checks: 'Checked at run time',
  launch: 'Launch',
  copies: 'Copies',
};

function describeCost(cost, model) {
  if (model.costUnit === 'launches') return countOf(cost, 'launch', 'launches');
  const amount = model.costUnit === 'cycles' ? countOf(cost, 'cycle') : `${formatNumber(cost)} ms`;
  return `${amount}, ${formatShare(cost / model.totalCost || 0)}`;
}

/** A long list is folded, so that it does not push the charts out of view. */
function table(rows) {
  return html('dl', {}, rows.filter(([, items]) => items.length).map(([name, items]) => {
    const shown = items.length > 5 ? items.slice(0, 3) : items;
    const rest = items.slice(shown.length).map((item) => html('div', {}, prose(item)));
    return [html('dt', {}, name), shown.map((item) => html('dd', {}, prose(item))),
      rest.length > 0 && html('dd', {}, html('details', {}, html('summary', {}, `${rest.length} more`), rest))];
  }));
}

function figure(title, fileName, chart) {
  const text = new XMLSerializer().serializeToString(chart);
  const link = html('a', {'download': `${fileName}.svg`, 'href': `data:image/svg+xml,${encodeURIComponent(text)}`,
    'aria-label': `Save as SVG: ${title}`}, 'Save as SVG');
  // It may shrink a little to fit, and scrolls beyond that.
  chart.style.minWidth = `${0.7 * chart.getAttribute('width')}px`;
  return html('figure', {}, html('figcaption', {}, title, link), html('div', {}, chart));
}

function section(title, figures, rows = []) {
  return html('section', {}, title && html('h3', {}, title), html('div', {class: 'figures'}, figures), table(rows));
}

function summarizeRun(loop, model) {
  if (!model.run) return [];
  if (model.run.kernels) {
    const launches = sumOf(loop.measured, (row) => row.launches);
    const time = model.costUnit === 'milliseconds' ? `: ${describeCost(loop.cost, model)} of all kernels' time` : '';
    if (launches) return [`${countOf(launches, 'launch', 'launches')}${time}`];
    return loop.kernels.length ? ['No launch in this run. `VMCC_OFFLOAD=always` launches wherever the checks pass.'] : [];
  }
  const own = loop.cost ? `${describeCost(loop.cost, model)} of the run` : 'No cycles of its own';
  if (loop.nestCost > loop.cost) return [`${own}; with the loops inside it ${describeCost(loop.nestCost, model)}`];
  return [loop.cost ? own : 'It did not run, or its code is not a loop and counts for what is around it'];
}

/** Where the simulator's cycles went, over all copies and parts of the loop. */
function describeCycles(loop, name) {
  const total = (getValue) => sumOf(loop.measured, getValue);
  const shares = (key, getCycles) => Object.keys(loop.measured[0][key]).map((part) =>
    [part.replace('_', ' '), total((row) => getCycles(row, row[key][part])) / loop.cost]);
  const units = shares('utilization', (row, share) => share * row.cycles);
  const vectors = total((row) => row.vector_instructions);
  const parts = loop.measured.map((row) => `${countOf(row.cycles, 'cycle')} in \`${row.function}\`, at line ${row.line}, ` +
    `${row.vector_instructions ? 'with' : 'without'} vector instructions`);
  return section('On the simulator', [
    figure('Cycles by cause', `${name}-causes`, drawShares('Cycles by cause', shares('cycles_by_cause', (_, cycles) => cycles))),
    units.some(([, share]) => share) && figure('Units busy', `${name}-units`, drawShares('Units busy', units)),
  ], [
    ['Work', [`${countOf(total((row) => row.instructions), 'instruction')}, ` +
      `${formatNumber(total((row) => row.flops) / loop.cost)} FLOPs a cycle` +
      (vectors ? `, mean vector length ${formatNumber(total((row) => row.vector_elements) / vectors)}` : '')]],
    ['Parts', parts.length > 1 ? parts : []],
  ]);
}

/** copies are regions with the same timing, as inlining makes them. */
function describeRegion(copies, name, lighter) {
  const [region] = copies;
  const places = copies.map((copy) => `line ${copy.line}${copy.function ? ` in ${copy.function}` : ''}`).join(', ');
  return section(`${countOf(region.chimes, 'chime')}: the assembly from ${places}`, [
    figure(`One strip, convoy after convoy: ${countOf(region.cycles, 'cycle')}`, `${name}-convoys`,
      drawConvoys(region, lighter.lightCode)),
    figure('Rate by the book\'s formula', `${name}-rate`, drawRate(region)),
  ], [
    ['Book\'s formula', [`${countOf(region.t_n, 'cycle')} for ${countOf(region.n, 'element')}; T_start = ${region.startup}`]],
    ['Predicted', [`${formatNumber(region.predicted_strip_cycles)} cycles a strip, with convoys and strips overlapped`]],
    ['Stalls', region.stalls],
    ['Convoys end', region.convoy_ends],
  ]);
}

function describeRegions(regions, name, lighter) {
  const getTiming = (region) => region.timeline.map((bar) => [bar.name, bar.start, bar.end]).join();
  return [...groupBy(regions, getTiming).values()].map((copies, index) =>
    describeRegion(copies, index ? `${name}-${index + 1}` : name, lighter));
}

function describeLaunch(loop, name) {
  let nest = loop.verdict === 'gpu' && loop;
  while (nest && !nest.kernels.length) nest = nest.parent;
  if (!nest) return null;
  const title = (index) => (nest.kernels.length > 1 ? `Threads of kernel ${index + 1}` : 'Threads');
  return section(nest === loop ? 'On the GPU' : `On the GPU, as part of the loop on line ${nest.line}`, [
    nest.kernels.map((kernel, index) => figure(title(index), `${name}-grid-${index + 1}`, drawGrid(kernel))),
    nest.arrays.length > 0 && figure('Copies', `${name}-copies`, drawCopies(nest)),
  ]);
}

function describeGraph(loop, name, lighter) {
  if (!loop.graph) return null;
  if (!loop.graph.nodes.length)
    return table([['Dependences', ['No graph: the loop has no accesses, or the analysis cannot model it']]]);
  const graph = simplifyGraph(loop.graph);
  const whole = `${loop.graph.nodes.length} operations`;
  if (!graph.nodes.length) return table([['Dependences', [`None blocks the loop, and its ${whole} are too many to draw`]]]);
  const scope = graph.isExcerpt ? `: what blocks the loop, out of ${whole}`
    : graph.leftOut ? `, without ${graph.leftOut} more that block the loop` : '';
  return section('', figure(`Dependences${scope}`, `${name}-dependences`,
    drawDependences(graph, (line) => lighter.lightSource(loop.file, line))));
}

function describeLoop(loop, model, lighter) {
  const name = `${loop.function}-${loop.line}`;
  const lists = Object.entries(LISTS).map(([key, title]) => {
    const items = (loop[key] || []).filter((item) => item !== loop.reason);
    return [title, key === 'transformations' && items.length ? [items.join(', ')] : items];
  });
  const graph = describeGraph(loop, name, lighter);
  const isHeldBack = loop.verdict !== 'vector' && loop.verdict !== 'gpu';
  return html('div', {},
    html('h2', {}, `${loop.function}, ${baseName(loop.file)}:${loop.line} `,
      html('span', {class: `badge ${loop.verdict}`}, loop.verdict)),
    loop.summary && html('p', {}, prose(`${loop.summary[0].toUpperCase()}${loop.summary.slice(1)}.`)),
    table([['Measured', summarizeRun(loop, model)], ...lists]),
    isHeldBack && graph,
    describeRegions(model.regionsOf(loop), name, lighter),
    describeLaunch(loop, name),
    loop.cost > 0 && model.run.loops && describeCycles(loop, name),
    !isHeldBack && graph);
}
