"""The definitions of corefscope's terms, shared by the pages' help and the manual's glossary."""

MENTION = "A mention is a stretch of words that refers to something, such as “Mara” or “her boat”."
ENTITY = "An entity, also called a cluster, is the set of all the mentions of one thing."
SINGLETON = "A singleton is an entity that is mentioned only once."
ANTECEDENT = "An antecedent is an earlier mention of the same thing."
LINK = "A link joins a mention to the antecedent that a system chose for it."
NOMINAL = "A nominal is a mention that describes something, such as “the harbour master”."
ZERO = "A zero is a mention that is understood but not written, such as a dropped subject."

CORPUS = "A corpus is a set of documents, usually with gold entities."
GOLD = "The gold is the annotation that is taken to be right, and that runs are scored against."
SPLIT = "A split is a fixed part of a corpus: train to learn from, dev to tune on, test to report."
RUN = "A run is one output of one system on one corpus."
SYSTEM = (
    "A system is a model or a method that finds entities. It can have several runs, such as one for"
    " each training seed."
)
STORE = "The store is the folder in which corefscope keeps corpora, runs and models by name."
SIGNATURE = (
    "A signature records the version of corefscope, the scoring options and the gold behind a"
    " score. Compare two scores only if their signatures are equal."
)
VERDICT = (
    "A verdict says whether one run can be called better than another, and lists anything that"
    " limits that conclusion."
)

PIECE = (
    "A piece is a group of mentions that are in one entity both in the gold and in the run. A"
    " conflated piece was joined to the wrong entity, and a divided piece was cut off from its own."
)
ANCHOR = (
    "An anchor is the mention that stands for an entity: its first name or nominal, or its first"
    " pronoun if it has neither. The piece that holds the anchor is taken to be in the right place."
)
IMPACT = (
    "The impact of an error type, also called F1 to gain, is the CoNLL F1 that a run would gain if"
    " only the errors of that type were fixed."
)
SLICE = "A slice is the set of mentions that meet one or two conditions, such as quoted pronouns."

ENCODER = (
    "The encoder is the pretrained network, such as BERT, with which a model reads the text. A"
    " frozen encoder is left as it is in training, and a fine-tuned one learns too."
)
HEAD = (
    "A model's head is the network on top of its encoder: the detector and the linker. A mention's"
    " head is something else, namely its main word."
)
TEACHER = (
    "A teacher is a model that labels unannotated text for another model to learn from. Such labels"
    " are called model-labelled, and the other model is said to be taught on that text."
)
DETECTOR = "The detector is the part of a model that proposes spans of words as mentions."
CANDIDATE = "A candidate is a span that the detector proposed."
LINKER = "The linker is the part of a model that joins candidates into entities."
ORACLE = (
    "An oracle experiment replaces one part of a model with the right answers from the gold, to"
    " show what improving that part could gain. Its run is not a real system's."
)

TERMS = {
    "Coreference": {
        "Mention": MENTION,
        "Entity": ENTITY,
        "Singleton": SINGLETON,
        "Antecedent": ANTECEDENT,
        "Link": LINK,
        "Nominal": NOMINAL,
        "Zero": ZERO,
    },
    "Data and results": {
        "Corpus": CORPUS,
        "Gold": GOLD,
        "Split": SPLIT,
        "System": SYSTEM,
        "Run": RUN,
        "Store": STORE,
        "Signature": SIGNATURE,
        "Verdict": VERDICT,
    },
    "Errors": {"Piece": PIECE, "Anchor": ANCHOR, "Impact": IMPACT, "Slice": SLICE},
    "Models": {
        "Encoder": ENCODER,
        "Head": HEAD,
        "Detector": DETECTOR,
        "Candidate": CANDIDATE,
        "Linker": LINKER,
        "Teacher": TEACHER,
        "Oracle": ORACLE,
    },
}
"""Every definition by topic and term, in the order of the manual's glossary."""
