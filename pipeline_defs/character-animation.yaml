name: character-animation
description: Two animated characters talk a topic through, each in its own voice, with gestures and lip sync.
inputs:
  topic: { type: text }
  sources: { type: files, default: [], description: Pages and files to take the facts from }
  media: { type: files, default: [], description: Pictures for the characters to present }
  audience: { type: text, default: "" }
  short: { type: bool, default: false, description: A vertical short }
  seconds: { type: number, default: 45, description: About how long }
  rigs: { type: files, default: [], description: "Your own characters: SVG rigs, each named after its speaker" }
  voices: { type: list, default: [], description: "NAME=VOICE, for each character that is to have another" }
  style: { type: text, default: bold }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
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

  - name: script
    skill: pipelines/character-animation/script-director
    produces: dialogue
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      audience: "{{ audience }}"
      seconds: "{{ seconds }}"
      research: "{{ research }}"
      rigs: "{{ rigs }}"
    review_focus:
      - Each line answers the one before it, and no character only agrees
      - Nothing in it contradicts the research

  - name: staging
    skill: pipelines/character-animation/staging-director
    produces: staging
    with:
      script: "{{ script }}"
      rigs: "{{ rigs }}"
      voices: "{{ voices }}"
      files: "{{ media }}"
      film:
        profile: "{{ 'youtube_shorts' if short else '' }}"
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        music: "{{ music }}"
        captions: words
    review_focus:
      - Each mood and gesture fits the words of its own line

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ staging }}" }

  - name: video
    pipeline: template
    with: { film: "{{ publish.film }}", report: "{{ publish.report }}" }
