"""The Data page's public corpora."""

import streamlit as st

from corefscope.store import Store
from corefscope.store.fetch import fetch, files_to_fetch, summary
from corefscope.store.names import join_label
from corefscope.store.public.corpora import PUBLIC, PublicCorpus
from corefscope_dashboard import widgets
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.views.data import parts


def render(store: Store) -> None:
    widgets.heading(
        "Public corpora",
        "They come from their authors' repositories on GitHub, under the authors' licences. "
        "A split is a fixed part of a corpus: train to learn from, dev to tune on, test to report. "
        "A singleton is an entity that is mentioned only once.",
    )
    status = st.empty()
    asked = None
    for column, public in zip(st.columns(len(PUBLIC), border=True), PUBLIC.values(), strict=True):
        with column:
            asked = _card(store, public) or asked
    if asked:
        bar = status.progress(0.0, "Starting")

        def show(done: int, total: int, activity: str) -> None:
            bar.progress(done / total, markdown_text(f"{asked}: {activity}, {done} of {total}"))

        try:
            added = fetch(asked, store=store, progress=show)
        finally:
            status.empty()
        parts.announce(summary(asked, added, store))


def _card(store: Store, public: PublicCorpus) -> str | None:
    """Returns the label whose button was pressed."""
    parts.title(public.title)
    st.markdown(markdown_text(public.description))
    parts.facts({"Credit": public.authors, "Licence": public.licence, "Offer": public.address})
    st.space("stretch")
    labels = [join_label(public.name, split) for split in public.splits] or [public.name]
    here = {
        f"Open {label}": parts.first_page(store, label)
        for label in labels
        if not files_to_fetch(label, store)
    }
    if here:
        parts.links(here, key=f"open {public.name}")
    pressed = None
    with st.container(horizontal=True, gap="xsmall"):
        for split in (*(split for split in public.splits if split != "train"), None):
            label = join_label(public.name, split)
            if size := sum(file.size for file in files_to_fetch(label, store)):
                what = split or ("the rest" if here else "all")
                if st.button(f"Fetch {what}, {size / 1e6:.0f} MB", key=f"fetch-{label}"):
                    pressed = label
    return pressed
