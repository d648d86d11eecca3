task: made_up_en_gen
custom_dataset: !function 'tasks.load'
dataset_kwargs:
  files:
    test: en/test.parquet
    dev: en/dev.parquet
test_split: test
metadata:
  version: 1
fewshot_split: dev
fewshot_config:
  sampler: first_n
output_type: generate_until
metric_list:
- metric: exact_match
  aggregation: mean
  higher_is_better: true
description: 'Reply with the letter of one option and nothing else.


  '
doc_to_text: 'Question: {{question}}

  {% for choice in choices %}{{"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[loop.index0]}}. {{choice}}

  {% endfor %}Answer:'
doc_to_target: !function 'tasks.key_letter'
process_results: !function 'tasks.score_letter'
generation_kwargs:
  until:
  - '

    Question:'
  do_sample: false
  temperature: 0.0
  max_gen_toks: 64
