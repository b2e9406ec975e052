name: dub
description: One language of `localization-dub`.
inputs:
  source: { type: file }
  recording: { type: data }
  parts: { type: data }
  into: { type: data }
  glossary: { type: list }
  original: { type: bool }
  lip_sync: { type: bool }
  style: { type: data }
  captions: { type: data }
stages:
  - name: own
    tool: probe
    each: "{{ into.own }}"
    with: { file: "{{ item.file }}", role: subtitles }

  - name: translation
    each: "{{ [] if own else parts }}"
    skill: pipelines/localization-dub/translation-director
    produces: translation
    with: { language: "{{ into.language }}", glossary: "{{ glossary }}", recording: "{{ recording }}", part: "{{ item }}" }
    review_focus:
      - Each line means what its sentence means, and adds nothing

  - name: first
    produces: rewording
    with: { parts: "{{ translation }}", own: "{{ own }}", files: "{{ into.own }}", recording: "{{ recording }}" }

  - name: tried
    pipeline: say-lines
    with: { lines: "{{ first.lines }}", voice: "{{ into.voice }}" }

  - name: long
    tool: long_lines
    with: { lines: "{{ first.lines }}", spoken: "{{ tried.all }}" }

  # The user's own words are not a director's to change.
  - name: shorter
    when: "{{ long and not own }}"
    skill: pipelines/localization-dub/rewording-director
    produces: rewording
    with: { language: "{{ into.language }}", glossary: "{{ glossary }}", long: "{{ long }}", parts: "{{ translation }}" }

  # A line that has not changed is not spoken again.
  - name: spoken
    pipeline: say-lines
    with: { lines: "{{ (shorter or first).lines }}", voice: "{{ into.voice }}" }

  - name: laid
    tool: lay_dub
    with: { lines: "{{ (shorter or first).lines }}", spoken: "{{ spoken.all }}", recording: "{{ recording }}" }

  - name: lips
    when: "{{ lip_sync }}"
    capability: lip_sync
    with: { video: "{{ source }}", audio: "{{ laid.voice }}", seconds: "{{ laid.seconds }}" }

  - name: shown
    tool: describe
    with: { file: "{{ lips.file if lips else source }}", needs_picture: true }

  - name: video
    pipeline: template
    with:
      film:
        profile: "{{ 'tiktok' if recording.aspect < 0.75 else 'instagram_feed' if recording.aspect < 1.2 else 'youtube_landscape' }}"
        style: "{{ style }}"
        captions: "{{ dict(captions, file=laid.captions) }}"
        scenes:
          - type: clip
            file: "{{ lips.file if lips else source }}"
            fit: blur
            to: "{{ shown.seconds }}"
            seconds: "{{ laid.seconds }}"
            narration: "{{ laid.voice }}"
            # A provider's video has the new voice in place of the recording's sound.
            mute: "{{ lip_sync }}"
            silence: "{{ [] if original or lip_sync else laid.silence }}"
      report: "{{ dict(recording.report, dub=dict(laid.report, language=into.language, reworded=(shorter.report.shorter.reworded if shorter else []))) }}"
      files: "{{ recording.files }}"
