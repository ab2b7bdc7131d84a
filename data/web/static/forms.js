// Sends forms without leaving the page, and sends them again until they arrive.
// The server counts a form once, however often it comes.
"use strict";

const RETRY_MS = 1000;
const GATEWAY_ERRORS = [502, 503, 504];
const pageHooks = [];
let lastRequest = Promise.resolve();

/** Runs `hook` on this page, and on each that takes its place. */
function onEachPage(hook) {
  pageHooks.push(hook);
  hook();
}

function tell(text, id = "problem") {
  const notice = document.getElementById(id) ?? document.createElement("p");
  Object.assign(notice, { id, textContent: text, className: "urgent" });
  document.getElementById("notices").append(notice);
}

function valuesOf(form, submitter) {
  return new URLSearchParams(new FormData(form, submitter));
}

/** Requests go one after another, so that an older answer never overwrites a newer one. */
function send(address, options) {
  lastRequest = lastRequest.then(async () => {
    for (;;) {
      try {
        const response = await fetch(address, options);
        if (!GATEWAY_ERRORS.includes(response.status)) {
          const text = await response.text();
          document.getElementById("offline")?.remove();
          return { response, text };
        }
      } catch {
        // The connection has dropped.
      }
      tell(document.body.dataset.offline, "offline");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
  return lastRequest;
}

function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** Puts each element of `html` in the place of the one with its id. */
function patch(html) {
  for (const fresh of [...parsed(html).body.children]) {
    const old = document.getElementById(fresh.id);
    if (old && !old.isEqualNode(fresh) && !old.matches(":focus-within, :active")) old.replaceWith(fresh);
  }
}

/** A refusal leaves the page as it is, with all that was typed. */
function show({ response, text }, { replaces = false } = {}) {
  const page = parsed(text);
  if (!response.ok && !response.redirected) {
    tell((page.getElementById("trouble") ?? page.body).textContent || response.statusText);
    return;
  }
  if (!page.querySelector("main")) return location.assign(response.url);
  const isNewPath = new URL(response.url).pathname !== location.pathname;
  history[isNewPath && !replaces ? "pushState" : "replaceState"](null, "", response.url);
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.body.replaceWith(page.body);
  if (!replaces) scrollTo(0, 0);
  pageHooks.forEach((hook) => hook());
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  if (document.body.ariaBusy || (form.dataset.asks && !confirm(form.dataset.asks))) return;
  const [values, action] = [valuesOf(form, event.submitter), form.getAttribute("action")];
  const isPost = form.method === "post";
  document.body.ariaBusy = "true";
  const reply = await (isPost ? send(action, { method: "POST", body: values }) : send(`${action}?${values}`));
  document.body.ariaBusy = null;
  if (reply.response.ok) forgetDraft(form);
  show(reply, { replaces: !isPost });
});

// The second tap of a double tap would land on the next page's button.
document.addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("button:not([type=button])") && event.preventDefault(),
  true,
);

// What is typed and not yet sent outlives a reload.
function forgetDraft(form) {
  if (form.dataset.draft) sessionStorage.removeItem(form.dataset.draft);
}

function controlsOf(form) {
  return [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
}

function changed(control) {
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

function stateName(control) {
  return ["checkbox", "radio"].includes(control.type) ? "checked" : "value";
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.dataset.draft) return;
  const states = controlsOf(form).map((control) => control[stateName(control)]);
  sessionStorage.setItem(form.dataset.draft, JSON.stringify(states));
});

function restoreDraft() {
  const form = document.querySelector("[data-draft]");
  const states = form && JSON.parse(sessionStorage.getItem(form.dataset.draft));
  const controls = states ? controlsOf(form) : [];
  if (!controls.length || controls.length !== states.length) return;
  controls.forEach((control, at) => (control[stateName(control)] = states[at]));
  controls.forEach(changed);
}

document.addEventListener("DOMContentLoaded", () => onEachPage(restoreDraft));
document.addEventListener("focusin", ({ target }) => target.matches("[data-selects]") && target.select());

// An old page must not come back with old answers in it.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
