"""The Data page's public corpora."""

import streamlit as st

from corefscope import glossary
from corefscope.store import Store
from corefscope.store.fetch import files_to_fetch
from corefscope.store.names import join_label
from corefscope.store.public.corpora import PUBLIC, SPANBERT, Public, PublicCorpus
from corefscope_dashboard import fetching, widgets
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.views.data import parts


def render(store: Store) -> None:
    widgets.heading(
        "Public corpora",
        "They come from their authors' repositories on GitHub, under the authors' licences. If"
        " GitHub refuses single files, the whole repository is downloaded once: over 100 MB for"
        f" GUM. {glossary.SPLIT} {glossary.SINGLETON}",
    )
    _cards(store, [public for public in PUBLIC.values() if not public.is_challenge])
    widgets.heading("Challenge sets", "Hard pronouns in short passages, built to show gender bias.")
    _cards(store, [public for public in PUBLIC.values() if public.is_challenge])
    with st.container(border=True):
        _about(SPANBERT, "a published run")
        fetching.offer_spanbert()


def _cards(store: Store, corpora: list[PublicCorpus]) -> None:
    for column, public in zip(st.columns(len(corpora), border=True), corpora, strict=True):
        with column:
            _card(store, public)


def _about(public: Public, aside: str = "") -> None:
    parts.title(public.title, aside)
    st.markdown(markdown_text(public.description))
    parts.facts({"Credit": public.authors, "Licence": public.licence, "Source": public.address})


def _card(store: Store, public: PublicCorpus) -> None:
    _about(public)
    st.space("stretch")
    labels = [join_label(public.name, split) for split in public.splits] or [public.name]
    here = {
        f"Open {label}": parts.first_page(store, label)
        for label in labels
        if not files_to_fetch(label, store)
    }
    if here:
        parts.links(here, key=f"open {public.name}")
    with st.container(horizontal=True, gap="xsmall"):
        for split in (*(split for split in public.splits if split != "train"), None):
            label = join_label(public.name, split)
            if size := sum(file.size for file in files_to_fetch(label, store)):
                what = split or ("the rest" if here else "all")
                st.button(
                    f"Fetch {what}, {max(1, size / 1e6):.0f} MB",
                    key=f"fetch-{label}",
                    on_click=fetching.start,
                    args=(label,),
                    disabled=fetching.is_running(label),
                )
