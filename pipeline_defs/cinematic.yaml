name: cinematic
description: Generated, stock or your own shots in one grade, cut on the music's beats, with titles.
inputs:
  topic: { type: text }
  seconds: { type: number, default: 30, description: About how long }
  media: { type: files, default: [], description: Your own clips }
  music: { type: file, default: "", description: "Without it, music is generated or searched for" }
  tempo: { type: number, default: 0, description: "Beats a minute, for music with no clear beat" }
  path: { type: text, default: "", description: "own_media, stock or generated_video" }
  style: { type: text, default: cinematic }
  grade: { type: text, default: "", description: "In place of the style's: warm, cool, vivid, faded, mono or none" }
  accent: { type: text, default: "", description: A brand colour }
  reference: { type: file, default: "", description: A video whose pace and structure to follow }
stages:
  - name: pacing
    when: "{{ reference }}"
    pipeline: read-reference
    with: { source: "{{ reference }}" }

  - name: proposal
    produces: proposal
    with:
      promise: motion_led
      seconds: "{{ seconds }}"
      shot_seconds: "{{ [[pacing.shot_seconds, 1] | max, 6] | min if pacing else 3 }}"
      profile: "{{ settings.profile }}"
      files: "{{ media }}"
      path: "{{ path }}"
      sound: "{{ [] if music else ['music', 'stock_sound'] }}"
      paths:
        - { name: own_media, fit: 1, files: 0.9, advice: "pass --set media=FOLDER, even if a plan names its clips" }
        - { name: stock, fit: 0.7, uses: { stock_video: 0.9 } }
        - { name: generated_video, fit: 1, uses: { video: 0.9 } }

  - name: footage
    tool: probe
    each: "{{ media | selectattr('file', 'defined') | list }}"
    with: { file: "{{ item.file }}", role: clip }

  - name: plan
    skill: pipelines/cinematic/plan-director
    produces: shot_list
    human_approval_default: true
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      seconds: "{{ seconds }}"
      proposal: "{{ proposal }}"
      files: "{{ media }}"
      facts: "{{ footage }}"
      types: [clip, title, end_card]
      film:
        style: { base: "{{ style }}", grade: "{{ grade }}", accent: "{{ accent }}" }
        music: "{{ music }}"
    review_focus:
      - The shots tell one story, with an opening, a rise and a last image
      - No two shots in a row have the same subject at the same distance

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ plan }}" }

  # The music comes before the shots, since its beats set their lengths.
  - name: score
    capability: "{{ item.capability }}"
    each: "{{ plan.wanted }}"
    about: /music
    with: { input: "{{ item.input }}" }

  - name: scored
    tool: place
    with: { film: "{{ publish.film }}", wanted: "{{ plan.wanted }}", rounds: ["{{ score }}"] }

  - name: beats
    tool: beats
    with: { file: "{{ scored.film.music }}", seconds: "{{ plan.most_seconds }}", tempo: "{{ tempo }}" }

  - name: edit
    produces: edit
    needs: [footage]
    with:
      film: "{{ scored.film }}"
      beats: "{{ beats }}"
      proposal: "{{ proposal }}"
      plan: "{{ plan }}"
      publish: "{{ publish }}"

  - name: video
    pipeline: template
    estimate_usd: "{{ proposal.estimate_usd }}"
    with: { film: "{{ edit.film }}", report: "{{ edit.report }}" }
