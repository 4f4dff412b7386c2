const MILLISECONDS_PER_MOVE = 700;

const [play, back, step, restart] = ["play", "back", "step", "restart"].map((id) => document.getElementById(id));
const syllables = [...document.querySelectorAll("#verse li")];
const board = document.querySelector("svg");

// The picture's first line is the tour, so its corners are the knight's stops.
const route = board.querySelector("polyline");
const stops = Array.from(route.points, ({ x, y }) => [x, y]);
const trail = route.cloneNode();
route.after(trail);
route.classList.add("route");
trail.classList.add("trail");

// The knight stands beside the syllable, so as not to hide it.
const piece = '<circle r="33"/><text x="-29" y="-14">\u265e\ufe0e</text>';
board.insertAdjacentHTML("beforeend", `<g class="knight" aria-hidden="true">${piece}</g>`);
const knight = board.lastElementChild;

let visited = 1;
let timer = null;

function show(count) {
  visited = count;
  const [x, y] = stops[visited - 1];
  knight.style.transform = `translate(${x}px, ${y}px)`;
  trail.setAttribute("points", stops.slice(0, visited).join(" "));
  syllables.forEach((syllable, index) => {
    syllable.classList.toggle("current", index === visited - 1);
    syllable.classList.toggle("unread", index >= visited);
  });
  document.querySelector("output").value = `Step ${visited} of ${stops.length}`;
  back.disabled = visited === 1;
  step.disabled = visited === stops.length;
  if (visited === stops.length) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function resume() {
  play.textContent = "Pause";
  timer = setInterval(() => show(visited + 1), MILLISECONDS_PER_MOVE);
  if (visited === stops.length) show(1);
}

function jump(count) {
  pause();
  show(count);
}

play.onclick = () => (timer === null ? resume() : pause());
back.onclick = () => jump(visited - 1);
step.onclick = () => jump(visited + 1);
restart.onclick = () => jump(1);

document.querySelector("nav").hidden = false;
show(1);
