task: made_up_ko_gen
custom_dataset: !function 'tasks.load'
dataset_kwargs:
  files:
    test: ko/test.parquet
test_split: test
metadata:
  version: 1
output_type: generate_until
metric_list:
- metric: exact_match
  aggregation: mean
  higher_is_better: true
description: '보기 하나의 알파벳만 답하세요.


  '
doc_to_text: '질문: {{question}}

  {% for choice in choices %}{{"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[loop.index0]}}. {{choice}}

  {% endfor %}정답:'
doc_to_target: !function 'tasks.key_letter'
process_results: !function 'tasks.score_letter'
generation_kwargs:
  until:
  - '

    질문:'
  do_sample: false
  temperature: 0.0
  max_gen_toks: 64
