"""`reelmill mcp`, driven by the official Python client."""

from __future__ import annotations

import base64
import contextlib
import json
import subprocess
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import pytest
from conftest import Scheduler
from mcp import Client, StdioServerParameters
from support import ORDER, RIDDLE, SHEET, SHOP, SWATCH, TOKEN, Api, write

pytestmark = pytest.mark.anyio

TOOLS = "list_pipelines list_providers check plan preview run status explain take_question answer approve cancel"
PAID_FILM = """
profile: 320x180
scenes:
  - { type: photo, file: { generate: teal, provider: swatch }, seconds: 1, motion: none }
"""
PAID = {"file": "paid.yaml", "quality": "draft", "batch": "paid"}


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


class Agent:
    def __init__(self, client: Client) -> None:
        self.client = client

    async def call(self, tool: str, **arguments: object) -> dict[str, Any]:
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    async def refused(self, tool: str, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    async def run(self, **order: object) -> list[str]:
        """Gives each video's status."""
        while (report := await self.call("run", **order)).get("running"):
            pass
        return [video["status"] for video in report["videos"]]


@contextlib.asynccontextmanager
async def agent_in(
    reelmill: Path, folder: Path, files: dict[str, str], server: Scheduler | None = None
) -> AsyncIterator[Agent]:
    write(folder, files)
    env = (server or Scheduler(reelmill, folder, "", {})).env
    words = ["mcp", "--server", server.url] if server else ["mcp"]
    async with Client(StdioServerParameters(command=str(reelmill), args=words, cwd=folder, env=env)) as client:
        yield Agent(client)


def streams(content: Path | bytes) -> dict[str, dict[str, Any]]:
    """By codec, with every frame decoded."""
    source, data = ("-", content) if isinstance(content, bytes) else (content, None)
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", source]
    probed = subprocess.run(command, input=data, capture_output=True, check=True)
    assert not probed.stderr
    return {stream["codec_name"]: stream for stream in json.loads(probed.stdout)["streams"]}


async def test_an_agent_finds_its_guide_tools_pipelines_and_providers(reelmill: Path, tmp_path: Path) -> None:
    async with agent_in(reelmill, tmp_path, SWATCH) as agent:
        assert "take_question" in agent.client.instructions
        tools = (await agent.client.list_tools()).tools
        assert sorted(tool.name for tool in tools) == sorted(TOOLS.split())
        assert all(tool.description and tool.input_schema["type"] == "object" for tool in tools)
        changing = {tool.name for tool in tools if not (tool.annotations and tool.annotations.read_only_hint)}
        assert changing == {"run", "answer", "approve", "cancel"}

        pipelines = {it["name"]: it for it in (await agent.call("list_pipelines"))["pipelines"]}
        assert pipelines["explainer"]["inputs"][0]["name"] == "topic"
        images = {it["name"]: it for it in (await agent.call("list_providers"))["image"]["tools"]}
        assert images["swatch"]["price"] and not images["swatch"]["missing"]
        assert any(tool["missing"] for tool in images.values())


async def test_an_agent_checks_previews_and_makes_a_film(reelmill: Path, tmp_path: Path) -> None:
    order = {**ORDER, "batch": "shop"}
    async with agent_in(reelmill, tmp_path, {**SHOP, "rows.csv": SHEET + "throw,Throw,long\n"}) as agent:
        [problem] = (await agent.call("check", **order))["problems"]
        assert problem["columns"] == ["seconds"]
        assert "lost.yaml" in await agent.refused("check", file="lost.yaml")
        write(tmp_path, SHOP)
        assert (await agent.call("check", **order))["problems"] == []
        plan = await agent.call("plan", **order)
        assert (plan["videos"], plan["cost_usd"]) == (2, 0)

        pictures = [it for it in (await agent.client.call_tool("preview", order)).content if it.type == "image"]
        assert pictures and all(it.mime_type == "image/jpeg" for it in pictures)
        assert all(streams(base64.b64decode(it.data))["mjpeg"]["width"] >= 160 for it in pictures)
        assert not (tmp_path / "out").exists()

        assert await agent.run(**order, sample=1) == ["ok", "waiting"]
        assert (await agent.call("approve", batch="shop"))["rows"] == 1
        assert await agent.run(**order, sample=1) == ["ok", "ok"]
        assert "shop" in json.dumps(await agent.call("status"))
        assert "shop" in json.dumps(await agent.call("status", batch="shop"))
        decisions = (await agent.call("explain", batch="shop", video="lamp"))["decisions"]
        assert any(decision["stage"].startswith("segments") for decision in decisions)
        assert "no batch" in await agent.refused("status", batch="--help")
    made = streams(tmp_path / "out/lamp.mp4")
    assert (made["h264"]["width"], made["h264"]["height"], made["h264"]["nb_read_frames"]) == (160, 90, "30")


async def test_an_agent_directs_a_video_with_no_model(reelmill: Path, tmp_path: Path) -> None:
    spoken = RIDDLE["riddle.yaml"].replace("seconds: 1", 'say: "{{ words.question }}"')
    spoken = spoken.replace("profile:", "voice: { provider: espeak, voice: en-us }, profile:")
    order = {"file": "riddle.yaml", "set": {"topic": "tides"}, "quality": "draft", "batch": "riddle"}
    async with agent_in(reelmill, tmp_path, {**RIDDLE, "riddle.yaml": spoken}) as agent:
        assert await agent.run(**order) == ["waiting"]
        question = (await agent.call("take_question", batch="riddle"))["question"]
        assert "Write one riddle" in question["skill"]
        assert (question["given"], question["schema"]["required"]) == ({"topic": "tides"}, ["question"])

        faults = await agent.refused("answer", batch="riddle", artifact={"riddle": "What turns twice a day?"})
        assert "question" in faults and "riddle" in faults
        await agent.call("answer", batch="riddle", artifact={"question": "What turns twice a day?"})
        assert await agent.run(**order) == ["ok"]
        assert (await agent.call("take_question", batch="riddle"))["question"] is None
    [video] = (tmp_path / "out").glob("*.mp4")
    assert all(float(streams(video)[codec]["duration"]) > 1 for codec in ("h264", "aac"))


async def test_a_built_in_pipeline_asks_for_its_script_and_takes_plain_text(reelmill: Path, tmp_path: Path) -> None:
    order = {"file": "explainer", "set": {"topic": "Tides", "seconds": "8"}, "batch": "tides"}
    script = "# Tides\n\nThe sea rises twice a day. The Moon pulls the water towards it, and the Earth turns beneath."
    async with agent_in(reelmill, tmp_path, {"config.yaml": "director: {by: answer}"}) as agent:
        assert await agent.run(**order) == ["waiting"]
        question = (await agent.call("take_question", batch="tides"))["question"]
        assert question["stage"] == "script" and question["skill"] and question["review_focus"]
        await agent.call("answer", batch="tides", artifact=script)
        assert await agent.run(**order) == ["waiting"]
        question = (await agent.call("take_question", batch="tides"))["question"]
        assert question["stage"] == "plan" and "The sea rises" in json.dumps(question["given"])
        assert (await agent.call("cancel", batch="tides"))["rows"] == 1


async def test_an_agent_cannot_spend_by_default(reelmill: Path, tmp_path: Path) -> None:
    async with agent_in(reelmill, tmp_path, {**SWATCH, "paid.yaml": PAID_FILM}) as agent:
        assert (await agent.call("plan", **PAID))["cost_usd"] == 0.02
        assert "mcp.may_spend" in await agent.refused("run", **PAID, budget_usd=50)
        assert await agent.run(**PAID) == ["waiting"]
        assert "mcp.may_spend" in await agent.refused("approve", batch="paid", budget_usd=50)
        for which in ({}, {"video": "paid"}):
            await agent.client.call_tool("approve", {"batch": "paid", **which})
            assert await agent.run(**PAID) == ["waiting"]
        assert "yes" in await agent.refused("run", **PAID, yes=True)
        assert await agent.run(**{**PAID, "batch": "--yes"}) == ["waiting"]
    assert not (tmp_path / "tools/swatch/.calls").exists()


async def test_an_agent_spends_where_the_settings_allow_it(reelmill: Path, tmp_path: Path) -> None:
    files = {**SWATCH, "paid.yaml": PAID_FILM, "config.yaml": "mcp: {may_spend: true}"}
    async with agent_in(reelmill, tmp_path, files) as agent:
        assert await agent.run(**PAID, budget_usd=0.01) == ["waiting"]
        for _ in ("the budget", "the tool"):
            await agent.call("approve", batch="paid", budget_usd=1)
            report = await agent.call("run", **PAID)
        assert (report["videos"][0]["status"], report["spent_usd"]) == ("ok", 0.01)
    assert (tmp_path / "tools/swatch/.calls").read_text() == "teal\n"
    assert "h264" in streams(tmp_path / "out/paid.mp4")


async def test_an_agent_works_through_a_scheduler(
    reelmill: Path, tmp_path: Path, scheduler: Callable[..., Scheduler]
) -> None:
    server = scheduler(env={"REELMILL_TOKEN": TOKEN})
    async with agent_in(reelmill, tmp_path, SHOP, server) as agent:
        assert await agent.run(**ORDER) == ["ok", "ok"]
    assert Api(server).read("/v1/batches")["batches"][0]["videos"]["ok"] == 2
    assert "h264" in streams(tmp_path / "out/kettle.mp4")
