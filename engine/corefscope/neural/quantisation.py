"""int8."""


def quantise_encoder(network, tokenizer):
    raise NotImplementedError


def quantise_head(head):
    raise NotImplementedError
