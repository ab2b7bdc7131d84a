// The terminal's keys. Each belongs to the control that names it in `data-keys`.
"use strict";

function nameOf(event) {
  // With a Korean or Japanese layout, a letter's key is known by its place.
  const isPlain = /^[ -~]+$/.test(event.key) && !["Process", "Dead"].includes(event.key);
  const key = isPlain ? event.key : event.code.replace(/^(Key|Digit)/, "");
  const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && key.length > 1 && "shift"];
  return [...held, key === " " ? "space" : key.toLowerCase()].filter(Boolean).join("+");
}

/** Whether the control that has the focus needs this key itself. */
function isTaken(name, target) {
  const isText = target.matches("textarea, input:not([type=checkbox], [type=radio], [type=range])");
  if (name === "tab") return !target.matches(".answer");
  if (name === "ctrl+z") return isText && target.value !== "";
  if (name === "escape") return isText && !target.matches(".answer");
  if (name === "enter") return target.matches("a, button:not([data-places]), summary, textarea, audio") || (isText && !target.matches(".answer"));
  if (name === "space") return target.matches("a, button, summary, input, select, textarea, audio");
  return name.length === 1 && (isText || (target.matches("select") && !target.closest(".options")));
}

document.addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (event.isComposing || event.keyCode === 229 || isTaken(name, event.target)) return;
  if (answerByKey(name, event.target)) return event.preventDefault();
  const control = [...document.querySelectorAll("[data-keys]")].findLast((each) => each.dataset.keys.split(" ").includes(name));
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  control.click();
  if (control.matches("summary")) control.parentNode.querySelector("input:not([type=hidden])")?.focus();
});
