name: explainer
description: Explains a topic in narration, with a visual for each sentence, and lists its sources.
inputs:
  topic: { type: text }
  sources: { type: files, default: [], description: Pages and files to take the facts from }
  media: { type: files, default: [], description: Your own pictures and clips }
  audience: { type: text, default: "" }
  short: { type: bool, default: false, description: A vertical short }
  seconds: { type: number, default: 0, description: "About how long; 0 is 75, or 40 for a short" }
  path: { type: text, default: "", description: "graphics, own_media, stock, illustrated or generated_video" }
  runtime: { type: text, default: native }
  project: { type: text, default: "", description: The composition that draws the cards in another runtime }
  style: { type: text, default: bold }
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
      seconds: "{{ seconds or (40 if short else 75) }}"
      profile: "{{ settings.profile or ('youtube_shorts' if short else 'youtube_landscape') }}"
      files: "{{ media }}"
      path: "{{ path }}"
      runtime: "{{ runtime }}"
      project: "{{ project }}"
      paths:
        - { name: graphics, fit: 0.55 }
        - { name: own_media, fit: 1, files: 0.5 }
        - { name: stock, fit: 0.95, uses: { stock_video: 0.4 }, needs_director: true }
        - { name: illustrated, fit: 0.95, uses: { image: 0.4 }, needs_director: true }
        - { name: generated_video, fit: 0.8, uses: { video: 0.4 }, needs_director: true }

  - name: script
    skill: pipelines/explainer/script-director
    produces: script
    needs: [proposal]
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      audience: "{{ audience }}"
      form: "{{ 'a vertical short' if short else 'a video' }}"
      seconds: "{{ seconds or (40 if short else 75) }}"
      research: "{{ research }}"
    review_focus:
      - The first sentence gives a reason to watch, and does not announce the topic
      - It explains why or how, and does not only list facts
      - Nothing in it contradicts the research

  - name: plan
    skill: pipelines/explainer/plan-director
    produces: scene_plan
    with:
      reference: "{{ pacing }}"
      script: "{{ script }}"
      proposal: "{{ proposal }}"
      files: "{{ media }}"
      style: "{{ style }}"
      film:
        profile: "{{ 'youtube_shorts' if short else '' }}"
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        voice: "{{ voice }}"
        music: "{{ music }}"
        captions: words
    review_focus:
      - Each scene shows what its own sentence is about

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ plan }}" }

  - name: video
    pipeline: template
    estimate_usd: "{{ proposal.estimate_usd }}"
    with: { film: "{{ publish.film }}", report: "{{ publish.report }}" }
