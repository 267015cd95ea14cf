// Every page works without this file. With it, a refused form keeps what was
// typed, and a running rehearsal redraws itself.
"use strict";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const question = form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;

  form.querySelector(".form-error")?.remove();
  form.ariaBusy = "true";
  let message = document.body.dataset.unreachable;
  try {
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      body: new FormData(form, event.submitter),
      headers: { "X-Requested-With": "fetch" },
    });
    if (response.ok) return location.assign(response.headers.get("Location"));
    message = await response.text();
  } catch {}
  form.ariaBusy = null;
  form.append(Object.assign(document.createElement("p"), { className: "form-error", role: "alert", textContent: message }));
});

// The back button restores a page as it was left, in the middle of a post.
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea")) return;
  if (event.ctrlKey || event.metaKey || (event.target.hasAttribute("data-enter-sends") && !event.shiftKey)) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

const live = document.querySelector("[data-events]");
if (live) {
  const events = new EventSource(live.dataset.events);
  events.onmessage = ({ data }) => {
    const focused = live.contains(document.activeElement) && document.activeElement.getAttribute("href");
    live.innerHTML = data; // rendered and escaped by the server's templates
    if (focused) live.querySelector(`[href="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  };
  events.addEventListener("done", () => {
    events.close();
    location.reload();
  });
}

// The sign-in link keeps the token in its fragment, which no server or proxy logs.
const tokenField = document.querySelector("input[name=token]");
if (tokenField && location.hash.length > 1) {
  tokenField.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  tokenField.form.requestSubmit();
}

// A label is only as good as the evidence that was read.
document.querySelectorAll("[data-evidence] .call").forEach((call) => (call.open = true));
document.querySelector("[data-focus]")?.focus({ preventScroll: true }); // autofocus would scroll past it

const section = document.querySelector(".side [aria-current]");
section?.parentElement.scrollTo({ left: section.offsetLeft - 60 }); // on a phone, the menu is one row
document.querySelector(".chat .turn:last-of-type")?.scrollIntoView();
