- id: benchlint
  name: benchlint
  description: Audit a language-model benchmark. Give its SOURCE in args.
  entry: benchlint check
  language: python
  # Duplicates and statistics span files, so the whole benchmark is audited, not only what changed.
  pass_filenames: false
  files: '(\.(jsonl?|ndjson|csv|tsv|parquet|arrow|xlsx|toml)(\.gz)?|README\.md)$'
