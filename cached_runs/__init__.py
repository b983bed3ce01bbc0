"""The sample corpus, stand-off runs, lab results and trained heads that corefscope ships."""
