name: documentary-montage
description: Narration over real footage from a folder or the archives, matched by meaning, with full credits.
inputs:
  topic: { type: text }
  footage: { type: files, default: [], description: "Your own clips and photos, with their descriptions" }
  sources: { type: files, default: [], description: Pages and files to take the facts from }
  seconds: { type: number, default: 60 }
  path: { type: text, default: "", description: "own_footage, archives or both" }
  least_score: { type: number, default: 0.33, description: How near in meaning footage must be to its sentence }
  style: { type: text, default: editorial }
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
      promise: source_led
      seconds: "{{ seconds }}"
      profile: "{{ settings.profile }}"
      files: "{{ footage }}"
      path: "{{ path }}"
      paths:
        - { name: own_footage, fit: 1, files: 1 }
        - { name: both, fit: 0.8, files: 0.5, uses: { stock_video: 0.5 } }
        - { name: archives, fit: 0.6, uses: { stock_video: 1 } }

  - name: shelf
    pipeline: read-footage
    with: { footage: "{{ [] if proposal.path == 'archives' else footage }}" }

  - name: script
    skill: pipelines/documentary-montage/script-director
    produces: script
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      seconds: "{{ seconds }}"
      research: "{{ research }}"
      footage: "{{ shelf.descriptions }}"
    review_focus:
      - Nearly every sentence names something that a camera has seen
      - Nothing in it contradicts the research

  - name: wanted
    skill: pipelines/documentary-montage/footage-director
    produces: footage_list
    with:
      script: "{{ script }}"
      proposal: "{{ proposal }}"
      profile: "{{ settings.profile }}"
      least_score: "{{ least_score }}"
    review_focus:
      - Each picture is of what its own sentence is about

  - name: matched
    pipeline: find-footage
    with: { wanted: "{{ wanted }}", shots: "{{ shelf.shots }}" }

  - name: plan
    produces: montage
    with:
      script: "{{ script }}"
      proposal: "{{ proposal }}"
      wanted: "{{ wanted }}"
      matched: "{{ matched }}"
      unused: "{{ shelf.unused }}"
      profile: "{{ settings.profile }}"
      film: { style: "{{ style }}", voice: "{{ voice }}", music: "{{ music }}", captions: lines }

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ plan }}" }

  - name: video
    pipeline: template
    with: { film: "{{ publish.film }}", report: "{{ publish.report }}" }
