// A square is its index in reading order, holes included. All text is read from the page, never from the script.

const MILLISECONDS_PER_MOVE = 700;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const byId = (id) => document.getElementById(id);
const indices = (text) => text.split(" ").filter(Boolean).map(Number);

const main = document.querySelector("main");
const board = byId("board");
const tours = byId("tours");
const columns = Number(main.style.getPropertyValue("--columns"));
const cells = [...board.querySelectorAll(".square, .hole")];
const squares = [...cells.keys()].filter((index) => cells[index].matches(".square"));
const steps = [...byId("spelled").children];
const matchingSquares = steps.map((step) => new Set(indices(step.dataset.matches)));

// The page shows either the first steps of a listed tour, or the pupil's own path.
let isPuzzle = false;
let shownSteps = steps.length;
let ownPath = [];
let timer = null;

const rowOf = (square) => Math.floor(square / columns);
const columnOf = (square) => square % columns;
const isMove = (from, to) => Math.abs((rowOf(from) - rowOf(to)) * (columnOf(from) - columnOf(to))) === 2;
const answer = () => indices(tours.value);
const currentPath = () => (isPuzzle ? ownPath : answer().slice(0, shownSteps));
const nextSquares = (path) => squares.filter((square) => isMove(path.at(-1), square) && !path.includes(square));
const wrongSteps = (path) => [...path.keys()].filter((step) => !matchingSquares[step].has(path[step]));
const syllableOf = (element) => element.querySelector(".syllable");

// Drawing

function draw() {
  const path = currentPath();
  const wrong = wrongSteps(path);
  drawBoard(path, wrong);
  drawSpelled(path, wrong);
  drawControls(path);
  say(isPuzzle ? describeOwnPath(path, wrong) : describeAnswer(path, wrong), wrong.length > 0);
}

function drawBoard(path, wrong) {
  const next = isPuzzle && path.length > 0 ? nextSquares(path) : [];
  for (const square of squares) {
    const cell = cells[square];
    const step = path.indexOf(square);
    cell.querySelector(".number").textContent = step < 0 ? "" : step + 1;
    cell.classList.toggle("visited", step >= 0);
    cell.classList.toggle("first", step === 0);
    cell.classList.toggle("wrong", wrong.includes(step));
    cell.classList.toggle("next", next.includes(square));
    const place = `row ${rowOf(square) + 1}, column ${columnOf(square) + 1}`;
    cell.ariaLabel = `${syllableOf(cell).innerText}, ${place}${step < 0 ? "" : `, step ${step + 1}`}`;
  }
  const centres = path.map((square) => `${columnOf(square) + 0.5},${rowOf(square) + 0.5}`);
  board.querySelector("polyline").setAttribute("points", centres.join(" "));

  const knight = byId("knight").style;
  const last = path.at(-1) ?? 0;
  knight.display = path.length > 0 ? "block" : "none";
  knight.translate = `calc(var(--square) * ${columnOf(last)}) calc(var(--square) * ${rowOf(last)})`;
}

function drawSpelled(path, wrong) {
  steps.forEach((item, step) => {
    const spelled = step < path.length ? syllableOf(cells[path[step]]).cloneNode(true).children : [];
    item.querySelector("b").replaceChildren(...spelled);
    item.classList.toggle("wrong", wrong.includes(step));
    item.classList.toggle("current", step === path.length - 1);
  });
}

// A button that is truly disabled would drop the keyboard's focus.
function drawControls(path) {
  main.classList.toggle("puzzle", isPuzzle);
  byId("mode").textContent = isPuzzle ? "Show the answer" : "Hide the answer";
  byId("play").textContent = timer === null ? "Play" : "Pause";
  byId("back").ariaDisabled = path.length === 1;
  byId("step").ariaDisabled = path.length === steps.length;
  byId("undo").ariaDisabled = path.length === 0;
}

function say(message, isWrong) {
  byId("status").textContent = message;
  byId("status").classList.toggle("wrong", isWrong);
}

// Messages

function describeAnswer(path, wrong) {
  const name = tours.selectedOptions[0].text;
  const fault = describeWrong(path, wrong);
  if (path.length < steps.length) return `${name}. Step ${path.length} of ${steps.length}.${fault}`;
  return `${name}.${fault || " It spells the second verse."}`;
}

function describeOwnPath(path, wrong) {
  if (path.length === 0) {
    const isSolvable = wrongSteps(answer()).length === 0;
    const task = isSolvable ? "Find the tour." : "No tour spells this verse exactly, so come as near as you can.";
    return `${task} The verse begins with ${syllableOf(steps[0]).innerText}.`;
  }
  const fault = describeWrong(path, wrong);
  if (path.length === steps.length) {
    const listed = [...tours.options].find((option) => option.value === path.join(" "));
    const name = listed ? ` You found ${listed.text}.` : "";
    return `The knight has visited every square.${fault || " It spells the second verse!"}${name}`;
  }
  const progress = `Step ${path.length} of ${steps.length}.${fault}`;
  if (nextSquares(path).length === 0) return `${progress} The knight has no move left, so undo some steps.`;
  return fault ? progress : `${progress} The verse goes on with ${syllableOf(steps[path.length]).innerText}.`;
}

function describeWrong(path, wrong) {
  if (wrong.length === 0) return "";
  const [step] = wrong;
  const found = syllableOf(cells[path[step]]).innerText;
  const needed = syllableOf(steps[step]).innerText;
  const all = wrong.length > 1 ? ` In all, ${wrong.length} steps are wrong.` : "";
  return ` It goes wrong at step ${step + 1}: the board has ${found}, and the verse has ${needed}.${all}`;
}

// Actions

function pause() {
  clearInterval(timer);
  timer = null;
}

function showSteps(count) {
  pause();
  shownSteps = Math.min(Math.max(count, 1), steps.length);
  draw();
}

function play() {
  if (shownSteps === steps.length) shownSteps = 1;
  timer = setInterval(() => {
    if (shownSteps + 1 >= steps.length) return showSteps(steps.length);
    shownSteps += 1;
    draw();
  }, MILLISECONDS_PER_MOVE);
  draw();
}

function moveTo(square) {
  if (ownPath.includes(square)) return say(`The knight was there at step ${ownPath.indexOf(square) + 1}.`, true);
  if (ownPath.length > 0 && !isMove(ownPath.at(-1), square)) {
    return say("That is not a knight's move. The knight can reach only a square with a dashed ring.", true);
  }
  setOwnPath([...ownPath, square]);
}

function setOwnPath(path) {
  ownPath = path;
  draw();
}

function goBack() {
  if (isPuzzle) setOwnPath(ownPath.slice(0, -1));
  else showSteps(shownSteps - 1);
}

// The board is one stop for the Tab key, and the arrow keys move within it.
function makeTabStop(square) {
  for (const other of squares) cells[other].tabIndex = other === square ? 0 : -1;
}

function focusBeside(square, [down, across]) {
  let row = rowOf(square) + down;
  let column = columnOf(square) + across;
  for (; column >= 0 && column < columns && cells[row * columns + column]; row += down, column += across) {
    if (squares.includes(row * columns + column)) return cells[row * columns + column].focus();
  }
}

for (const square of squares) {
  cells[square].onclick = () => (isPuzzle ? moveTo(square) : showSteps(answer().indexOf(square) + 1));
  cells[square].onfocus = () => makeTabStop(square);
  cells[square].onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) focusBeside(square, ARROWS[event.key]);
    else if (event.key === "Backspace") goBack();
    else return;
    event.preventDefault();
  };
}
byId("mode").onclick = () => {
  isPuzzle = !isPuzzle;
  showSteps(steps.length);
};
byId("letters").onchange = (event) => {
  main.classList.toggle("in-latin", event.target.checked);
  draw();
};
tours.onchange = () => showSteps(steps.length);
byId("play").onclick = () => (timer === null ? play() : showSteps(shownSteps));
byId("step").onclick = () => showSteps(shownSteps + 1);
byId("back").onclick = goBack;
byId("undo").onclick = goBack;
byId("restart").onclick = () => (isPuzzle ? setOwnPath([]) : showSteps(1));

for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
tours.hidden = tours.length === 1;
byId("letters").hidden = !document.querySelector(".latin");
makeTabStop(squares[0]);
draw();
