name: screen-demo
description: A screen recording without its dead time, with zooms, step titles and masks; or a scripted walk-through.
inputs:
  source: { type: file, default: "", description: "A recording; without one, give a plan or a topic" }
  title: { type: text, default: "", description: For a first card }
  steps: { type: list, default: [], description: "Your own titles: TITLE, or TIME=TITLE" }
  hide: { type: list, default: [], description: "Regions to mask: LEFT TOP WIDTH HEIGHT in pixels, and perhaps FROM-TO" }
  zoom: { type: bool, default: true }
  topic: { type: text, default: "", description: What a scripted walk-through is to show }
  media: { type: files, default: [], description: Its screenshots }
  voice: { type: text, default: "" }
  music: { type: file, default: "" }
  subtitles: { type: file, default: "", description: "Your own SRT or VTT, in place of transcribing" }
  glossary: { type: list, default: [], description: "Names to spell right: NAME, or HEARD=NAME" }
  language: { type: text, default: "", description: "That of the recording, such as en; else it is found" }
  model: { type: text, default: "", description: "A Whisper checkpoint; else whisper-base" }
  transcriber: { type: text, default: "", description: "A provider to transcribe with, or auto" }
  captions: { type: text, default: lines, description: "words, lines or none" }
  look: { type: text, default: "", description: "Of the captions: highlight, pop, boxed or plain" }
  style: { type: text, default: corporate }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
stages:
  - name: about
    when: "{{ source }}"
    tool: describe
    with: { file: "{{ source }}", needs_picture: true }

  - name: recording
    pipeline: read-recording
    with:
      source: "{{ source }}"
      subtitles: "{{ subtitles }}"
      glossary: "{{ glossary }}"
      language: "{{ language }}"
      model: "{{ model }}"
      transcriber: "{{ transcriber }}"
      needs_speech: false
    when: "{{ about }}"

  - name: changes
    tool: changes
    each: "{{ about.minutes if about else [] }}"
    with: { file: "{{ source }}", from: "{{ item[0] }}", to: "{{ item[1] }}" }

  # A director has nothing to go by in a silent recording, and nothing to add to the user's own steps.
  - name: walkthrough
    when: "{{ recording and recording.sentences and not steps }}"
    skill: pipelines/screen-demo/steps-director
    produces: walkthrough
    with: &recorded
      recording: "{{ recording }}"
      source: "{{ source }}"
      picture: "{{ about.picture if about else none }}"
      changes: "{{ changes }}"
      title: "{{ title }}"
      steps: "{{ steps }}"
      hide: "{{ hide }}"
      zoom: "{{ zoom }}"
      profile: "{{ settings.profile }}"
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
        music: "{{ music }}"
    review_focus:
      - Each title says what is done in its own step

  - name: plain
    when: "{{ recording and not walkthrough }}"
    produces: walkthrough
    with: *recorded

  - name: recorded
    when: "{{ recording }}"
    pipeline: cut
    with:
      source: "{{ source }}"
      edit: "{{ (walkthrough or plain).edit }}"
      files: "{{ recording.files }}"
      report: "{{ (walkthrough or plain).report }}"

  - name: given
    when: "{{ not source and not topic }}"
    tool: refuse
    with: { message: "there is nothing to show; give a `source` to edit, a `plan` of scenes, or a `topic` for a model" }

  - name: plan
    needs: [given]
    when: "{{ not source }}"
    skill: pipelines/screen-demo/plan-director
    produces: scene_plan
    with:
      topic: "{{ topic }}"
      files: "{{ media }}"
      proposal: { promise: screen_demo }
      types: [title, terminal, code, callout, end_card]
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        captions: { mode: "{{ captions }}", look: "{{ look }}" }
        voice: "{{ voice }}"
        music: "{{ music }}"
    human_approval_default: true
    review_focus:
      - Every command and every line of output is one that the topic gives

  - name: one_kind
    when: "{{ plan and (source or hide or steps or title) }}"
    tool: refuse
    with: { message: "`source`, `hide`, `steps` and `title` are for a recording; give them, or a `plan` or `topic`, not both" }

  - name: scripted
    needs: [one_kind]
    when: "{{ plan }}"
    pipeline: template
    with: { film: "{{ plan.film }}", report: "{{ plan.report }}" }
