"""Addresses of the dashboard of 1.0, on the store in `released/`, and what each page showed."""

SAMPLE = "corpus=sample&runs=bert-base&runs=roberta-base"
TOY = "corpus=toy:dev&runs=tiny&runs=made-up"
ERROR = "biography_brothers:missing_entity:55-56"

ADDRESSES = {
    f"?{TOY}&singletons=keep": ["43.3", "76.8", "dropped 1 broken mention"],
    f"?{TOY}&singletons=drop&form=table&intervals=no&example=missing_entity": ["47.1", "72.6"],
    f"errors?{SAMPLE}&run=bert-base&type=missing_mention&type=missing_entity"
    "&not_genre=conversation&names=0&size=1%2B&word=it": ["28 of 1,247"],
    f"errors?{SAMPLE}&document=news_ferry&mention_type=pronoun": ["16 of 1,247"],
    f"errors?corpus=sample&runs=roberta-base&id={ERROR}&error={ERROR}": ["biography_brothers"],
    f"breakdowns?{SAMPLE}&section=entities&measure=share&published=yes&run=roberta-base": [
        "4.8",
        "the evening forecast",
    ],
    f"breakdowns?{SAMPLE}&section=spans&measure=rate&form=bars": ["4.3", "the bus to Eastfield"],
    f"documents?{SAMPLE}&document=news_ferry&a=roberta-base&b=bert-base&tab=entities&fold=no": [
        "the musicians"
    ],
    f"documents?{SAMPLE}&error={ERROR}@roberta-base": ["brother"],
    f"documents?{SAMPLE}&list=yes&order=worst": ["news_library", "56.1", "88.4"],
    f"compare?{SAMPLE}&a=roberta-base&b=bert-base&section=result&part=recall&form=table": [
        "73.7",
        "−9.5",
    ],
    f"compare?{SAMPLE}&section=errors&made=only_b&type=missing_entity&mention_type=name"
    "&genre=news": ["only roberta-base"],
    f"compare?{SAMPLE}&section=links&group=name&right=a": ["still looks after her teeth"],
    f"compare?{SAMPLE}&section=documents&document=howto_cat": ["+10.8", "+4.9"],
    f"compare?{SAMPLE}&section=tasks&task=pronouns&weight=2.5&row=wrong&run=roberta-base"
    "&muc=5&b_cubed=0&ceaf_e=2": ["+6.76", "all his plots came from"],
    f"compare?{SAMPLE}&section=published&table=4.8&form=table": ["Pani", "4.8"],
    "lab?on=toy:dev&models=tiny-as-trained&oracles=table&sweeps=table&confusion=table"
    "&conflations=table&by=detector&gold=toy:dev&systems=made-up": ["47.1", "0.79", "25%"],
    "data?section=stored&of=toy:dev&show=made-up": ["Made up", "dropped 1 broken mention"],
    "data?section=upload": ["Upload"],
    "data?section=fetch": ["dbamman/litbank"],
    "data?section=try": ["English text"],
}
