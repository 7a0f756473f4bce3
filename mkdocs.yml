# `make docs` builds this into site/. The pages under api/, and index.md and command-options.md,
# have no file in docs/: the hooks make them.
site_name: playprint
site_description: Learn how people play from gameplay telemetry.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: /hooks/

nav:
  - Home: index.md
  - Guides:
      - The five jobs:
          - trajectories.md
          - decisions.md
          - activities.md
          - bots.md
          - strategy.md
      - More on trajectories:
          - cutting.md
          - play.md
          - study.md
      - More on bots:
          - fighting.md
          - driving.md
      - Reports and notebooks:
          - reports.md
          - notebooks.md
      - Shipping in a game:
          - shipping.md
          - shipping-web.md
          - shipping-csharp.md
      - Serving online:
          - server.md
          - clients.md
          - server-operation.md
          - console.md
      - Data:
          - tables.md
          - file-formats.md
          - replays.md
          - scale.md
  - Reference:
      - Python:
          - api.md
          - api/trajectories.md
          - api/decisions.md
          - api/activities.md
          - api/bots.md
          - api/strategy.md
          - api/tables.md
          - api/general.md
          - api/games.md
          - api/errors.md
      - Command and server:
          - commands.md
          - command-options.md
          - routes.md
      - Files:
          - model-file.md
          - pack-format.md
      - Built-in games:
          - space-navigator.md
          - wubble-arena.md
          - maze-arena.md
      - Working on playprint:
          - architecture.md
  - Methods:
      - trajectory-methods.md
      - decision-methods.md
      - activity-methods.md
      - bot-methods.md
      - strategy-methods.md
      - clustering.md
      - benchmarks.md

theme:
  name: material
  font: false # The theme's fonts would be fetched.
  icon:
    logo: material/gamepad-variant
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - search.highlight
    - toc.follow
  # The reader's system chooses, as it does for reports.
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
extra_css: [site.css]
extra:
  generator: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

hooks:
  - docs/hooks/repository.py
  - docs/hooks/reference.py
  - docs/hooks/offline_search.py

plugins:
  - search:
      # Also at dots, so that `predict_one` finds `playprint.TrajectoryModel.predict_one`.
      separator: '[\s\-,:;!=\[\]()"`/]+|\.(?!\d)'
  - offline
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/hooks/docstring_examples.py]
            docstring_options:
              returns_multiple_items: false
              returns_named_value: false
            docstring_section_style: list
            filters: ["!^_"]
            group_by_category: false
            inherited_members: true
            line_length: 72
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_root_members_full_path: true
            show_source: false
            signature_crossrefs: true
