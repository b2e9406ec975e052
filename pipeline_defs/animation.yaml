name: animation
description: Tells a story in kinetic text, counters, diagrams and charts, with exactly the numbers that it was given.
inputs:
  topic: { type: text }
  data: { type: text, default: "", description: "The numbers, in any form; a pasted table will do" }
  sources: { type: files, default: [], description: Pages and files to take the facts from }
  seconds: { type: number, default: 45, description: About how long }
  runtime: { type: text, default: native }
  project: { type: text, default: "", description: The composition that draws the cards in another runtime }
  style: { type: text, default: corporate }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
  voice: { type: text, default: "" }
  music: { type: file, default: "" }
  reference: { type: file, default: "", description: A video whose pace and structure to follow }
stages:
  - name: pacing
    when: "{{ reference }}"
    pipeline: read-reference
    with: { source: "{{ reference }}" }

  - name: reading
    pipeline: read-sources
    with: { sources: "{{ sources }}" }

  - name: research
    when: "{{ sources }}"
    skill: core/research-director
    produces: research
    with: { topic: "{{ topic }}", sources: "{{ reading }}" }

  - name: proposal
    produces: proposal
    with:
      promise: explainer
      seconds: "{{ seconds }}"
      runtime: "{{ runtime }}"
      project: "{{ project }}"
      paths: [{ name: graphics, fit: 1 }]

  - name: script
    skill: pipelines/animation/script-director
    produces: script
    needs: [proposal]
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      data: "{{ data }}"
      research: "{{ research }}"
      seconds: "{{ seconds }}"
      exact: true
    review_focus:
      - Every number is attached to the same thing as in the data
      - It makes one point, and ends on it

  - name: plan
    skill: pipelines/animation/plan-director
    produces: scene_plan
    with:
      reference: "{{ pacing }}"
      script: "{{ script }}"
      data: "{{ data }}"
      proposal: "{{ proposal }}"
      style: "{{ style }}"
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        voice: "{{ voice }}"
        music: "{{ music }}"
        captions: lines
    review_focus:
      - Each value stands beside the label that it has in the data

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ plan }}" }

  - name: video
    pipeline: template
    with: { film: "{{ publish.film }}", report: "{{ publish.report }}" }
