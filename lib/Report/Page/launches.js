// Draws how a nest runs on the GPU: each kernel's grid and tiles, and what is copied when.
/* exported drawGrid, drawCopies */
/* global svg, countOf, colour, measure, canvas, label, box, stroke, arrow */
'use strict';

/** A rectangle of cells, of which the one at the top right is marked, and opens into the next panel. */
function drawCells({x, y, columns, rows, size}, next) {
  const right = x + columns * size;
  const cells = Array.from({length: rows * columns}, (_, index) =>
    box(x + (index % columns) * size, y + Math.floor(index / columns) * size, size, size,
      !next || index === columns - 1 ? 'accent' : 'panel', {stroke: colour(next ? 'faint' : 'paper')}));
  const zoom = next &&
    stroke(`M${right} ${y}L${next.x} ${next.y}M${right} ${y + size}L${next.x} ${next.y + next.rows * next.size}`,
      'faint', {'stroke-dasharray': '3 3'});
  return [zoom, cells];
}

function describeAxis({dimension, line, count}) {
  const loop = line ? `the loop on line ${line}` : 'a loop that the source does not have';
  return `${dimension}: ${loop}${count === null ? '' : `, ${countOf(count, 'iteration')}`}`;
}

/** The launcher picks the numbers of blocks and threads at run time, so only the tile is to scale. */
function drawGrid(kernel) {
  const {axes, tile_rows: rows, tile_columns: columns} = kernel;
  if (axes.every(({count}) => count === 1))
    return canvas(240, 42, 'One thread', box(30, 14, 14, 14, 'accent'), label(54, 21, 'one thread runs all of it'));
  const isFlat = axes.length < 2;
  const side = Math.min(14, 72 / Math.max(rows, columns));
  const panels = [
    {x: 30, columns: 6, rows: isFlat ? 1 : 4, size: 22, text: 'the grid of blocks'},
    {x: 205, columns: 10, rows: isFlat ? 1 : 6, size: 11, text: 'a block of threads'},
    {x: 390 - (columns * side) / 2, columns, rows, size: side, text: rows * columns > 1 ? 'a thread\'s tile' : 'a thread'},
  ].map((panel) => ({...panel, y: 46}));
  const bottom = 46 + Math.max(...panels.map((panel) => panel.rows * panel.size));
  const directions = {x: ['M30 38h118', 155, 37], y: [`M21 46V${bottom - 14}`, 21, bottom - 6], z: ['M24 40L12 28', 8, 20]};
  const texts = [...axes].sort((a, b) => a.dimension.localeCompare(b.dimension)).map(describeAxis);
  return canvas(450, bottom + 18 + 18 * texts.length, 'Grid, block and tile',
    panels.map((panel, index) => [
      drawCells(panel, panels[index + 1]),
      label(panel.x + (panel.columns * panel.size) / 2, 16, panel.text, 'middle'),
    ]),
    rows * columns > 1 && label(390, 34, `${rows} × ${columns} iterations`, 'middle', 'faint', {'font-size': 11}),
    axes.map(({dimension}) => {
      const [path, x, y] = directions[dimension];
      return [arrow(path, 'faint'), label(x, y, dimension, 'middle', 'faint')];
    }),
    texts.map((text, row) => label(30, bottom + 18 + 18 * row, text)));
}

function drawCopies({kernels, arrays}) {
  const HOST = 44, GPU = 118;
  let x = 56;
  const phase = (title, names, [from, to], kind) => {
    if (!names.length) return [];
    const start = x;
    const copies = names.map((name) => {
      const left = x + 4;
      x += measure(name, 12, 'monospace') + 22;
      return svg('g', {class: kind}, arrow(`M${left} ${from}V${to}`, 'accent', {'stroke-width': 2}),
        label(left + 7, (HOST + GPU) / 2, name, 'start', 'ink', {'font-family': 'monospace'}));
    });
    x = Math.max(x, start + Math.max(...title.map((text) => measure(text, 11))) + 12);
    return [title.map((text, row) => label(start, 14 + 14 * row, text, 'start', 'faint', {'font-size': 11})), copies];
  };
  const namesOf = (direction) => arrays.filter((array) => array[direction]).map((array) => array.name);
  const before = phase(['before the launch,', 'unless already there'], namesOf('in'), [HOST, GPU], 'copy-in');
  const runs = kernels.map((_, index) => {
    x += 78;
    return [box(x - 78, GPU - 11, 70, 22, 'accent', {rx: 4}),
      label(x - 43, GPU, kernels.length > 1 ? `kernel ${index + 1}` : 'kernel', 'middle', 'paper')];
  });
  const after = phase(['later, and only when', 'the host needs it'], namesOf('out'), [GPU, HOST], 'copy-out');
  const lanes = [['host', HOST], ['GPU', GPU]].map(([name, y]) => [label(10, y, name), arrow(`M46 ${y}H${x + 8}`, 'faint')]);
  return canvas(x + 18, GPU + 24, 'Copies between the host and the GPU', lanes, before, runs, after);
}
