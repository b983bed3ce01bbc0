"""The document of `format_samples` as language models give it back."""

import json

MARKED = {
    "crac-text": "Zoë|[e1 Lindqvist|e1] sold her|[e1],[e2 ferry|e2] . She|[e1] misses it|[e2] .\n",
    "markdown": "[Zoë Lindqvist](#cluster_0) sold [[her](#cluster_0) ferry](#cluster_1). "
    "[She](#cluster_0) misses [it](#cluster_1).\n",
    "xml": "<e1>Zoë Lindqvist</e1> sold <e2><e1>her</e1> ferry</e2>. <e1>She</e1> misses "
    "<e2>it</e2>.\n",
    "seq2seq": "<m> Zoë Lindqvist | 1 </m> sold <m> <m> her | 1 </m> ferry | 2 </m> . "
    "<m> She | 1 </m> misses <m> it | 2 </m> .\n",
}
CRAC_JSON = json.dumps(
    {
        "doc_id": "nw/ferry",
        "tokens": ["Zoë", "Lindqvist", "sold", "her", "ferry", ".", "She", "misses", "it", "."],
        "clusters_token_offsets": [[[0, 1], [3, 3], [6, 6]], [[3, 4], [8, 8]]],
    }
)
STRINGS = '[["Zoë Lindqvist", "her", "She"], ["her ferry", "it"]]\n'
ANSWERS = {**MARKED, "crac-json": f"[{CRAC_JSON}]\n", "strings": STRINGS}
