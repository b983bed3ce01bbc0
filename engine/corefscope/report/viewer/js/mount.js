// Puts a view in a page. The dashboard, reports and notebooks all come through here.

import { isDark } from "../../elements/static/theme.js";
import { DocumentView } from "./document-view.js";
import { el } from "./dom.js";
import { ExcerptView } from "./excerpt-view.js";
import { ListView } from "./list-view.js";

const VIEWS = { document: DocumentView, excerpt: ExcerptView, list: ListView };

/**
 * `host` may have `remember(address, isElsewhere)`, told of each change of state, and of a step to
 * another page of a list; `keys`, its own, to list with the view's; and, to judge errors,
 * `chose(card)` and `judged(card)`, a node to draw in a card.
 */
export function mountView(parent, payload, host = {}) {
  const view = new VIEWS[payload.view](payload, host);
  const press = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !view.onKey?.(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const theme = el("div.viewer", { tabindex: -1, dir: "ltr", onkeydown: press }, view.node);
  const followTheme = () => (theme.dataset.theme = isDark(probe) ? "dark" : "light");
  // A transition on this element's inherited colour tells of any change of theme around it.
  const probe = el("span.probe", { ontransitionend: followTheme });
  parent.append(probe);
  followTheme(); // Before the view is in the page, so that it is styled only once.
  parent.append(theme);
  return {
    press,
    focus: () => theme.focus({ preventScroll: true }),
    restore: (address) => view.restore?.(address),
    place: () => view.place,
    resume: (place) => view.resume?.(place),
    moveOn: () => view.moveOn?.(),
    has: (name) => view.has?.(name) ?? true,
    measure: () => view.measure?.(),
    destroy() {
      view.destroy?.();
      probe.remove();
      theme.remove();
    },
  };
}
