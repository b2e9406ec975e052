name: say-lines
description: Speaks each of a dub's lines, in a local voice or a provider's.
inputs:
  lines: { type: data }
  voice: { type: data }
stages:
  - name: local
    tool: speak
    each: "{{ lines if voice.local else [] }}"
    with: { text: "{{ item.text }}", speaker: { source: "{{ voice.local }}", speed: 1 } }

  - name: bought
    capability: speech
    each: "{{ [] if voice.local else lines }}"
    with: { input: "{{ dict(voice.hired, text=item.text) }}" }

  - name: aligned
    tool: align
    each: "{{ range(bought | length) | list }}"
    with: { text: "{{ lines[item].text }}", speech: "{{ bought[item] }}" }

  - name: spoken
    tool: echo
    with: { all: "{{ local or aligned }}" }
