// <corefscope-view data-payload='…'>, for reports and notebooks. Any number may share a page.

import { el } from "./dom.js";
import { mountView } from "./mount.js";

export function defineElement(styles) {
  if (customElements.get("corefscope-view")) return;
  class ViewElement extends HTMLElement {
    connectedCallback() {
      const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      const payload = JSON.parse(this.dataset.payload);
      root.replaceChildren(el("style", {}, styles));
      this.view = mountView(root, payload);
      this.view.restore(payload.address ?? {});
    }

    focus() {
      this.view.focus();
    }

    disconnectedCallback() {
      this.view.destroy();
    }
  }
  customElements.define("corefscope-view", ViewElement);
}
