site_name: corefscope
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false  # It would be loaded from another host.
  navigation_depth: 2
extra_css: [style.css]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - Tutorial: tutorial.md
  - Guides:
      - guides/analyse-one-system.md
      - guides/compare-systems.md
      - guides/rank-many-runs.md
      - guides/test-on-challenge-sets.md
      - guides/use-your-own-text.md
      - guides/judge-errors.md
      - guides/train-a-model.md
  - Using corefscope:
      - reference/glossary.md
      - reference/install.md
      - reference/dashboard.md
      - reference/commands.md
      - reference/json.md
      - reference/python.md
      - reference/api.md
  - Files and data:
      - reference/formats.md
      - reference/answers.md
      - reference/alignment.md
      - reference/data.md
  - Methods:
      - reference/metrics.md
      - reference/errors.md
      - reference/links.md
      - reference/compare.md
      - reference/many-runs.md
      - reference/challenge-sets.md
      - reference/notes.md
      - reference/your-text.md
      - reference/downstream.md
  - Models:
      - reference/models.md
      - reference/shipped-models.md
      - reference/gpu.md
      - reference/lab.md
      - reference/lab-findings.md
  - The project:
      - reference/benchmarks.md
      - reference/architecture.md
      - reference/papers.md
