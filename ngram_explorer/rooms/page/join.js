// Draws the screen that Python describes, and posts what the pupil does. Text goes in through textContent only.

const RETRY_MS = 1000;
const SILENCE_MS = 30000; // the server replies within 20 s, even with no news
const SENDING_MS = 10000;
const DOUBLE_TAP_MS = 400;
const [main, offline, refusal, roomLabel] = ["main", "#offline", "#refusal", "#room"].map((name) => document.querySelector(name));
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const given = (name) => new URLSearchParams(location.search).get(name);

// Drafts and unsent messages outlast a reload, where the browser lets them be kept.
const unkept = new Map();

function recall(name) {
  try {
    return unkept.has(name) ? unkept.get(name) : JSON.parse(localStorage.getItem(`ngram ${name}`));
  } catch {
    return null;
  }
}

function keep(name, value) {
  try {
    if (value.length) localStorage.setItem(`ngram ${name}`, JSON.stringify(value));
    else localStorage.removeItem(`ngram ${name}`);
  } catch {
    unkept.set(name, value);
  }
}

// Drawing

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

let lastPress = -Infinity;

// The second tap of a double tap would land on whatever has moved under the finger.
function button({ label, message, style }) {
  const onclick = ({ timeStamp }) => {
    if (timeStamp - lastPress > DOUBLE_TAP_MS) post(message);
    lastPress = timeStamp;
  };
  return element("button", { type: "button", className: style, onclick }, label);
}

const draftName = (query, message) => `draft ${query} ${message.do} ${message.poll}`;

function box({ label, button: action, message, longest, style }) {
  const [isProse, draft] = [style === "prose", draftName(location.search, message)];
  const input = element(isProse ? "textarea" : "input", { id: "typed", rows: 3, dir: "auto", autocomplete: "off", spellcheck: isProse });
  input.setAttribute("autocapitalize", { prose: "sentences", code: "characters", token: "none" }[style]);
  input.setAttribute("autocorrect", isProse ? "on" : "off");
  input.setAttribute("enterkeyhint", "send");
  const counter = element("small");
  const form = element("form", { className: style }, element("label", { htmlFor: "typed" }, label), input);
  form.append(element("button", { className: "main" }, action), counter);
  form.show = (text = recall(draft) || "") => {
    if (input.value !== text) input.value = text;
    const length = [...text].length;
    counter.textContent = length > 0.8 * longest ? `${length} / ${longest}` : "";
    keep(draft, text);
  };
  input.oninput = () => form.show(input.value);
  input.onkeydown = (event) => {
    const isComposing = event.isComposing || event.keyCode === 229; // Safari marks a composition's last Enter only so
    if (event.key === "Enter" && !isComposing) form.onsubmit(event);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value) post({ ...message, text: input.value });
    form.show("");
  };
  form.show();
  return form;
}

const BLOCKS = {
  Heading: ({ text, level }) => element(`h${level}`, {}, text),
  Words: ({ spans, style, direction }) =>
    element("p", { className: style, dir: direction }, ...spans.map(([text, className]) => element("span", { className }, text))),
  Buttons: ({ buttons, style }) => element("div", { className: style }, ...buttons.map(button)),
  Box: box,
  Item: ({ text, note, buttons }) =>
    element("div", { className: "item" }, element("p", { dir: "auto" }, text), element("small", {}, note), ...buttons.map(button)),
  Link: ({ label, address }) => element("a", { className: "main", href: `./${address}`, target: "_blank" }, label),
  Aside: ({ label, text }) => element("details", {}, element("summary", {}, label), text),
};

// A block that has not changed is left in place, so that a box keeps its keyboard.
function draw(blocks) {
  const before = new Map([...main.children].map((node) => [node.drawnFrom, node]));
  const nodes = blocks.map((block) => {
    const drawnFrom = JSON.stringify(block);
    const node = before.get(drawnFrom) || Object.assign(BLOCKS[block.kind](block), { drawnFrom });
    before.delete(drawnFrom);
    return node;
  });
  if (main.firstChild && main.firstChild !== nodes[0]) refusal.textContent = "";
  const wanted = new Set(nodes);
  for (const node of [...main.children]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, at) => main.children[at] === node || main.insertBefore(node, main.children[at] || null));
  roomLabel.textContent = given("code") ? `Room ${given("code")}` : "";
}

// Listening

let listening = new AbortController();
let seen = "";

async function ask(url, options, patience, controller = new AbortController()) {
  const timer = setTimeout(() => controller.abort(), patience);
  try {
    const response = await fetch(url, { ...options, signal: controller.signal });
    if (response.status >= 500) throw new Error("The server is away.");
    return { isRefused: !response.ok, text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

async function listen() {
  for (;;) {
    const controller = (listening = new AbortController());
    try {
      const { text } = await ask(`join/screen${location.search || "?"}&seen=${seen}`, {}, SILENCE_MS, controller);
      const reply = text && JSON.parse(text);
      offline.hidden = true;
      if (!reply || controller.signal.aborted) continue;
      seen = reply.seen;
      draw(reply.news);
    } catch {
      seen = "";
      if (controller.signal.aborted) continue;
      offline.hidden = false;
      await pause(RETRY_MS * (0.5 + Math.random()));
    }
  }
}

// A request from before the phone slept may never be answered.
function listenAfresh() {
  seen = "";
  listening.abort();
}

// Posting

let isSending = false;
const outbox = () => recall("outbox") || [];

function post(message) {
  const receipt = crypto.getRandomValues(new Uint32Array(3)).join("-");
  refusal.textContent = "";
  keep("outbox", [...outbox(), { query: location.search, message: { ...message, receipt } }]);
  sendAll();
}

// In order, and each again until the server replies. Its receipt makes a repeat count once.
async function sendAll() {
  if (isSending) return;
  isSending = true;
  while (outbox().length) {
    const [{ query, message }] = outbox();
    try {
      const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(message) };
      const { isRefused, text } = await ask(`join/send${query}`, options, SENDING_MS);
      if (isRefused) refused(query, message, text);
      else accepted(query, JSON.parse(text));
      offline.hidden = true;
      keep("outbox", outbox().filter((each) => each.message.receipt !== message.receipt));
    } catch {
      offline.hidden = false;
      await pause(RETRY_MS);
    }
  }
  isSending = false;
}

function accepted(query, { code }) {
  if (!code || query !== location.search) return;
  history.replaceState(null, "", `join?code=${code}`);
  listenAfresh();
}

// What was typed goes back into its box.
function refused(query, message, reason) {
  const draft = draftName(query, message);
  refusal.textContent = reason;
  if (message.text) keep(draft, [message.text, recall(draft)].filter(Boolean).join(" "));
  for (const form of document.forms) form.show();
}

document.addEventListener("visibilitychange", () => document.hidden || listenAfresh());
window.addEventListener("online", listenAfresh);
window.addEventListener("pageshow", ({ persisted }) => persisted && listenAfresh());
const way = { invitation: given("invitation") || "", code: given("code") || "" };
if ((way.invitation || way.code) && given("desk") === null) post({ do: "enter", ...way });
else sendAll();
listen();
