name: avatar-spokesperson
description: A lip-synced presenter speaks a script, with a name strap, captions and a call to action.
inputs:
  topic: { type: text }
  audience: { type: text, default: "" }
  seconds: { type: number, default: 30, description: About how long }
  portrait: { type: file, default: "", description: A photo of the presenter }
  avatar: { type: text, default: "", description: "Or the provider's id for a presenter of its own" }
  presenter: { type: text, default: "", description: The provider or the tool to use }
  name: { type: text, default: "", description: For the name strap }
  role: { type: text, default: "" }
  call_to_action: { type: text, default: "", description: The words of the last card }
  link: { type: text, default: "" }
  voice: { type: text, default: "" }
  voice_provider: { type: text, default: "", description: "Without it, the voice is a local one" }
  captions: { type: text, default: words, description: "words, lines or none" }
  style: { type: text, default: corporate }
  accent: { type: text, default: "", description: A brand colour }
  logo: { type: file, default: "" }
  music: { type: file, default: "" }
  reference: { type: file, default: "", description: A video whose pace and structure to follow }
stages:
  - name: pacing
    when: "{{ reference }}"
    pipeline: read-reference
    with: { source: "{{ reference }}" }

  - name: proposal
    produces: proposal
    with:
      promise: avatar_presenter
      seconds: "{{ seconds }}"
      profile: "{{ settings.profile }}"
      paths:
        - name: presenter
          fit: 1
          uses: { presenter: 1 }
          advice: no still takes a presenter's place, so set one up, and pass --set portrait=FILE or --set avatar=ID
      asks:
        presenter: { image: "{{ portrait }}", avatar: "{{ avatar }}", provider: "{{ presenter }}" }

  - name: script
    skill: pipelines/avatar-spokesperson/script-director
    produces: script
    needs: [proposal]
    with:
      reference: "{{ pacing }}"
      topic: "{{ topic }}"
      audience: "{{ audience }}"
      seconds: "{{ seconds }}"
      speaker: { name: "{{ name }}", role: "{{ role }}" }
      call_to_action: "{{ call_to_action }}"
      exact: true
    human_approval_default: true
    review_focus:
      - It sounds like one person talking to one other
      - It promises nothing that the topic does not say

  - name: plan
    skill: pipelines/avatar-spokesperson/plan-director
    produces: presentation
    with:
      reference: "{{ pacing }}"
      script: "{{ script }}"
      proposal: "{{ proposal }}"
      types: [stat, list, comparison, bar_chart, quote]
      name: "{{ name }}"
      role: "{{ role }}"
      end_card: { text: "{{ call_to_action or link }}", link: "{{ link if call_to_action else '' }}" }
      film:
        style: { base: "{{ style }}", accent: "{{ accent }}", logo: "{{ logo }}" }
        voice: { provider: "{{ voice_provider }}", voice: "{{ voice }}" }
        music: "{{ music }}"
        captions: "{{ captions }}"

  - name: publish
    skill: core/publish-director
    produces: publication
    with: { plan: "{{ plan }}" }

  - name: takes
    pipeline: present
    estimate_usd: "{{ proposal.estimate_usd }}"
    with:
      film: "{{ publish.film }}"
      portrait: "{{ portrait }}"
      avatar: "{{ avatar }}"
      provider: "{{ proposal.tools.presenter }}"

  - name: video
    pipeline: template
    with: { film: "{{ takes }}", report: "{{ publish.report }}" }
