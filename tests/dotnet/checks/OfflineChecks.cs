using System.Reflection;
using Tactus.Games.Mirror;
using UnityEngine;
using static Expect;

// Each public method is a check. They need the library that has the mirror game, and run in virtual time.
sealed class OfflineChecks
{
    private static readonly EverythingCommand Sample = new()
    {
        Place = new Vec3(1.25, -2, 63.75),
        Far = new Vec2(-8, 0.5),
        Spin = new Quat(0, 1, 0, 0),
        Level = -30_000,
        Lit = true,
        Colour = Colour.Blue,
        Label = "naïve",
        Blob = [0, 255, 0],
        Target = new EntityId(1),
        Stacks = [new() { Colour = Colour.Green, Count = 99, Note = "a" }, new() { Count = 1 }],
    };

    private readonly string _recording;
    private readonly OfflineRoom _room = new(new OfflineOptions { Game = "mirror", ManualClock = true });
    private readonly Client _client;
    private long _now;

    public OfflineChecks(string recording)
    {
        (_recording, _client) = (recording, _room.Join("ada", replayTime: TimeSpan.FromSeconds(2)));
        Equal(_client.Send(Sample), SendResult.NotPlaying);
        Draw(3);
    }

    public void EveryTypeOfFieldComesBackAsAnEventAndAsAnEntity()
    {
        var frame = SendSample();
        Equal(frame.Events[0].TryRead(out EverythingEvent heard), true);
        Equal((heard.Place.Z, heard.Far.X, heard.Level, heard.Lit, heard.Colour),
            (63.75, -8, -30_000, true, Colour.Blue));
        Equal((heard.Label.ToString(), Convert.ToHexString(heard.Blob.ToArray()), heard.Target),
            ("naïve", "00FF00", new EntityId(1)));

        var shown = frame.Scene.All<Everything>()[0];
        Equal((shown.Id, shown.Owner, Math.Round(Math.Abs(shown.Spin.Y)), shown.Stacks.Count, shown.Laps.Count),
            (new EntityId(7, 2), -1, 1, 2, 0));
        Equal((shown.Stacks[0].Colour, shown.Stacks[0].Count, shown.Stacks[0].Note.Is("a"),
            shown.Stacks[1].Note.Length), (Colour.Green, 99, true, 0));
        Equal(frame.Scene.Find(shown.Id)!.Value.Fields.Element("stacks", 0).ValueName("colour"), "green");
    }

    public void ReferencesParentsAndPlayersAreFound()
    {
        var scene = Draw().Scene;
        var riders = scene.All<Rider>();
        Equal((riders[0].Mount.IsNone, riders[0].Mount, riders[1].Mount), (true, default, new EntityId(0)));
        var passenger = scene.Find(riders[1].Id)!.Value;
        Equal((passenger.Parent?.Owner, Math.Round(passenger.World.Position.Y, 3)), (0, 7));
        Equal((scene.FindOwned(0, "rider")?.Id, scene.FindPlayer(0)?.Name.ToString(), scene.FindPlayer(1)),
            (riders[0].Id, "ada", null));
        var places = new float[4];
        Equal((scene.Read("rider", "position", places), places[1], places[2]), (2, 5, 2));
        Equal((_client.Match!.Schema.Kinds["rider"]["gold"].IsOwnerOnly, Library.Games[0].Name), (true, "mirror"));
    }

    public void ControlsMoveTheRiderAndThePastCanBeShown()
    {
        _client.SetControls(new Controls { Speed = 6, Pay = true });
        var frame = Draw(60);
        var now = frame.Scene.All<Rider>();
        var then = _client.ReplayFrame(frame.RenderTick - 30).Scene.All<Rider>();
        Equal((Math.Round(now[0].Position.X - then[0].Position.X, 1), now[0].Gold), (3, 1));
    }

    public void AWarmFrameThatUsesEverythingAllocatesNothing()
    {
        var (before, count) = (0L, 0);
        for (var round = 0; round < 200; ++round)
        {
            if (round == 100) (before, count) = (GC.GetAllocatedBytesForCurrentThread(), 0);
            _client.SetControls(new Controls { Speed = 1 });
            _client.Send(Sample);
            _client.SendChat("gg");
            var frame = Draw();
            foreach (var one in frame.Events)
                count += one.TryRead(out EverythingEvent heard) && heard.Label.Is("naïve") ? 1 : 0;
            foreach (var entity in frame.Spawned)
                count += entity.TryRead(out Everything shown) && shown.Stacks[0].Count == 99 ? 1 : 0;
            foreach (var said in frame.Chat) count += said.Text.Is("gg") ? 1 : 0;
            count += frame.Despawned.Length + frame.Changed.Length + frame.Scene.Players.Length + (int)_client.State;
            count += frame.Scene.Entities.Length + (int)_client.Stats.Desyncs;
        }
        Equal((GC.GetAllocatedBytesForCurrentThread() - before, count), (0, 1000));
    }

    public void EachMisuseThrowsAnExceptionThatNamesTheCause()
    {
        var old = SendSample();
        var (oldEntity, oldShown) = (old.OwnEntity!.Value, old.Scene.All<Everything>()[0]);
        var frame = Draw();
        Error(TactusError.Stale, "stale", () => _ = old.Events);
        Error(TactusError.Stale, "stale", () => old.Scene.All<Rider>());
        Error(TactusError.Stale, "stale", () => oldEntity.Fields.Number("gold"));
        Error(TactusError.Stale, "stale", () => oldShown.Label.ToString());
        Error(TactusError.Null, "default value", () => _ = default(Frame).Events);
        Error(TactusError.Null, "default value", () => default(Entity).Read<Rider>());
        Error(TactusError.Null, "null", () => _client.Send(default(RecordWriter)));
        Error(TactusError.TooShort, "holds 1 rows, and there are 2", () =>
            frame.Scene.Read("rider", new Rider[1].AsSpan()));
        Error(TactusError.TooShort, "holds 0 rows", () => frame.Scene.Read("rider", Span<Rider>.Empty));
        Error(TactusError.Argument, "another type", () => frame.OwnEntity!.Value.Fields.Number("position"));
        Error(TactusError.Argument, "it has position, heading", () => frame.OwnEntity!.Value.Fields.Number("silver"));
        Error(TactusError.Argument, "has \"place\" where", () => frame.OwnEntity!.Value.Read<Everything>());
        Error(TactusError.Argument, "as Vec3, which cannot hold", () =>
            frame.Scene.Read("rider", new Tall[2].AsSpan()));
        Error(TactusError.Argument, "has \"fire\" where", () => _client.SetControls(new Tactus.Games.Arena.Controls()));
        Error(TactusError.Argument, "no element 2", () => _ = frame.Scene.All<Everything>()[0].Stacks[2]);
        Error(TactusError.Argument, "at most 3 elements", () =>
            _client.Send(Sample with { Stacks = new EverythingCommandStacks[4] }));
        Error(TactusError.Argument, "nothing called \"9\"", () => _client.Send(Sample with { Colour = (Colour)9 }));
        Error(TactusError.Argument, "which has red, green, blue",
            () => frame.Scene.Entities[2].Fields.Element("stacks", 0).Read<Outdated>());
        Error(TactusError.Argument, "HOST:PORT", () => _ = new Client(new ClientOptions { Server = "nowhere" }));
        Equal((_client.SendChat(new string('x', 513)), _client.SendCommand(new string('x', 99_999))),
            (SendResult.TooLarge, SendResult.TooLarge));
        Equal(_client.Send(new Tactus.Games.N1Awkward.EmptyCommand()), SendResult.NotOffered);
        Throws<ArgumentNullException>("text", () => _client.SendChat(null!));
        _client.Dispose();
        _client.Dispose();
        Throws<ObjectDisposedException>("Client", _client.Poll);
        Error(TactusError.Stale, "stale", () => _ = frame.Scene.Entities);
    }

    public void ARecordingPlays()
    {
        using var playback = new Playback(_recording);
        Equal((playback.Match.Game, playback.Frame(100).Scene.All<Tactus.Games.Arena.Fighter>().Length), ("arena", 3));
        Error(TactusError.Recording, "naïve", () => _ = new Playback("naïve"));
    }

    public void TheUnityComponentKeepsAnInstanceForEachEntityOfItsKinds()
    {
        var world = new TactusWorld
        {
            prefabs =
            [new() { kind = "rider", prefab = new() }, new() { kind = "everything", prefab = new() }]
        };
        void Update()
        {
            for (var count = 0; count < 4; ++count)
            {
                _room.SetTime(_now += 1_000_000_000);
                typeof(TactusWorld).GetMethod("LateUpdate",
                    BindingFlags.NonPublic | BindingFlags.Instance)!.Invoke(world, null);
            }
        }
        world.Show(_client);
        _client.Send(Sample);
        Update();
        var (passenger, first) = (world.InstanceOf(new EntityId(1))!.transform, world.InstanceOf(new EntityId(7, 2))!);
        Equal((MathF.Round(passenger.localPosition.z, 3), MathF.Round(passenger.localRotation.y, 2),
            first.transform.localPosition.z), (7, -0.71f, 63.75f));
        _client.Send(Sample);
        Update();
        Equal((first.IsDestroyed, world.InstanceOf(new EntityId(7, 3))?.IsDestroyed), (true, false));
    }

    private Frame Draw(int count = 1)
    {
        _room.SetTime(_now += 16_666_667);
        var frame = _client.Frame(_now);
        return count == 1 ? frame : Draw(count - 1);
    }

    private Frame SendSample()
    {
        Equal(_client.Send(Sample), SendResult.Queued);
        var frame = Draw();
        return frame.Events.Length > 0 ? frame : Draw();
    }

    private struct Outdated : IFields
    {
        public Colour Colour;

        public void Map(FieldMap map) => map.Enumeration("colour", ref Colour, "green", "blue");
    }

    private struct Tall : IFields
    {
        public Vec3 Position;

        public void Map(FieldMap map) => map.Field("position", ref Position);
    }
}
