name: hybrid
description: A recording with its sound unbroken, and cutaways and graphics on the right words.
inputs:
  source: { type: file }
  media: { type: files, default: [], description: "Your own pictures and clips, named after what they show" }
  path: { type: text, default: "", description: "graphics, own_media, stock or illustrated" }
  music: { type: file, default: "" }
  reframe: { type: text, default: auto, description: "auto, center or blur" }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  captions: { type: text, default: words, description: "words, lines or none" }
  look: { type: text, default: "", description: "Of the captions: highlight, pop, boxed or plain" }
  style: { type: text, default: bold }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
stages:
  - name: recording
    pipeline: read-recording
    with:
      source: "{{ source }}"
      subtitles: "{{ subtitles }}"
      glossary: "{{ glossary }}"
      language: "{{ language }}"
      model: "{{ model }}"
      transcriber: "{{ transcriber }}"
      needs_picture: true
      word_times: true

  - name: proposal
    produces: proposal
    with:
      promise: explainer
      seconds: "{{ recording.seconds }}"
      profile: "{{ settings.profile }}"
      files: "{{ media }}"
      path: "{{ path }}"
      paths:
        - { name: graphics, fit: 0.55 }
        - { name: own_media, fit: 1, files: 0.25 }
        - { name: stock, fit: 0.95, uses: { stock_video: 0.25 }, needs_director: true }
        - { name: illustrated, fit: 0.9, uses: { image: 0.25 }, needs_director: true }

  - name: plan
    skill: pipelines/hybrid/plan-director
    produces: cutaways
    with:
      recording: "{{ recording }}"
      source: "{{ source }}"
      proposal: "{{ proposal }}"
      files: "{{ media }}"
      style: "{{ style }}"
      reframe: "{{ reframe }}"
      profile: "{{ settings.profile }}"
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
        music: "{{ music }}"
    review_focus:
      - Each scene shows what is being said on its own words

  - name: video
    pipeline: cut
    estimate_usd: "{{ proposal.estimate_usd }}"
    with: { source: "{{ source }}", edit: "{{ plan.edit }}", files: "{{ recording.files }}", report: "{{ plan.report }}" }
