// Typing, picking and arranging an answer, and an exam's saving and clock.
"use strict";

const TYPING_PAUSE_MS = 300;
const CALL_EVERY_MS = 15000;
const HURRY_SECONDS = 60;
const unsaved = new Set(); // The names of the controls whose changes the server has not confirmed.
let edits = 0;
let typingTimer, lastInput, deadline;

function place(options, number) {
  const free = [...options.querySelectorAll("select")].find((select) => !select.value);
  if (free) changed(Object.assign(free, { value: number }));
}

/** Returns whether the key meant anything to the question. */
function answerByKey(name, target) {
  const options = target.closest(".field")?.querySelector(".options") ?? document.querySelector("[data-digits]");
  const option = /^[1-9]$/.test(name) && options?.querySelectorAll("button.option, label.option")[name - 1];
  if (option) return option.click(), true;
  const filled = name === "backspace" && !target.matches("input") && [...(options?.querySelectorAll("select") ?? [])].findLast((each) => each.value);
  if (filled) return changed(Object.assign(filled, { value: "" })), true;
  if (name === "ctrl+r" && document.querySelector("audio")) return playInTurn([...document.querySelectorAll("audio")]), true;
  const nextPart = name === "enter" && target.closest(".field.asked")?.nextElementSibling;
  if (!nextPart || !nextPart.matches(".field")) return false;
  return nextPart.querySelector("input, select").focus(), true;
}

// A tap on a symbol must not take the focus, or a phone would put its keyboard away.
document.addEventListener("mousedown", (event) => event.target.closest("[data-types]") && event.preventDefault());
document.addEventListener("focusin", ({ target }) => target.matches(".answer") && (lastInput = target));
document.addEventListener("click", ({ target }) => {
  const [symbol, item] = [target.closest("[data-types]"), target.closest("[data-places]")];
  if (item) place(item.closest(".options"), item.dataset.places);
  if (!symbol) return;
  const input = lastInput?.isConnected ? lastInput : document.querySelector(".answer");
  input.setRangeText(symbol.dataset.types, input.selectionStart, input.selectionEnd, "end");
  input.focus();
  changed(input);
});

// The server leaves an untouched answer alone, since another device may have given a newer one.
document.addEventListener("formdata", ({ target: form, formData }) => {
  if (!("saves" in form.dataset)) return;
  for (const name of new Set(controlsOf(form).map((control) => control.name))) {
    if (!unsaved.has(name)) formData.append("untouched", name);
  }
});

async function save(form) {
  const [values, editsSent] = [valuesOf(form), edits];
  values.delete("once");
  values.set("go", "stay");
  if (!unsaved.size) values.set("is-idle", 1);
  const reply = await send(form.getAttribute("action"), { method: "POST", body: values });
  if (reply.response.ok && form.isConnected && edits === editsSent) {
    unsaved.clear();
    forgetDraft(form);
  }
  if (document.body.ariaBusy) return;
  if (reply.response.redirected || !reply.response.ok) return show(reply);
  if (!form.isConnected) return;
  document.getElementById("problem")?.remove();
  patch(reply.text);
  setClock();
}

async function preview(form) {
  const values = valuesOf(form);
  const { echo, preview } = form.dataset;
  const { response, text } = await (echo ? send(`${echo}?${values}`) : send(preview, { method: "POST", body: values }));
  if (response.ok && form.isConnected) patch(text);
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("[data-saves], [data-preview], [data-echo]");
  if (!form || (form.dataset.echo && !target.matches(".answer"))) return;
  unsaved.add(target.name);
  edits += 1;
  const act = () => form.isConnected && !document.body.ariaBusy && ("saves" in form.dataset ? save(form) : preview(form));
  clearTimeout(typingTimer);
  // At the very end, nothing waits.
  typingTimer = setTimeout(act, target.matches(".answer, textarea") && !(secondsLeft() < 2) ? TYPING_PAUSE_MS : 0);
});

// The clock is the server's. This one only shows it, and calls when it thinks that time is up.
function setClock() {
  const clock = document.getElementById("clock");
  deadline = clock ? Date.now() + clock.dataset.seconds * 1000 : undefined;
}

function secondsLeft() {
  return Math.max((deadline - Date.now()) / 1000, 0);
}

let lastCall = Date.now();
function tick() {
  const clock = document.getElementById("clock");
  if (!clock) return;
  const left = Math.ceil(secondsLeft());
  clock.textContent = new Date(left * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, "");
  clock.classList.toggle("bad", left <= HURRY_SECONDS);
  const isQuiet = !document.body.ariaBusy && !document.getElementById("offline");
  if (isQuiet && Date.now() - lastCall > (left ? CALL_EVERY_MS : RETRY_MS)) {
    lastCall = Date.now();
    save(document.querySelector("[data-saves]"));
  }
}
setInterval(tick, 250);

function keepAnswerInView() {
  if (document.activeElement.matches(".answer")) document.activeElement.scrollIntoView({ block: "nearest" });
}

// Safari lays its keyboard over the page, where others make the page shorter.
function followKeyboard() {
  const covered = innerHeight - visualViewport.height - visualViewport.offsetTop;
  document.documentElement.style.setProperty("--keyboard", `${visualViewport.scale > 1 ? 0 : Math.max(covered, 0)}px`);
}
visualViewport.addEventListener("scroll", followKeyboard);
visualViewport.addEventListener("resize", () => {
  followKeyboard();
  keepAnswerInView();
});

onEachPage(() => {
  unsaved.clear();
  setClock();
  document.querySelector("[data-in-view]")?.scrollIntoView({ block: "nearest" });
  const first = document.querySelector("[autofocus]");
  (first ?? document.querySelector("main")).focus({ preventScroll: !first });
  first?.setSelectionRange?.(first.value.length, first.value.length);
});
