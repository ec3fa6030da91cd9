using Tactus.Games.Mirror;
using static Expect;

static class OnlineChecks
{
    public static void AwkwardNames(string server)
    {
        using var client =
            new Client(new ClientOptions { Server = server, Game = Tactus.Games.N1Awkward.GameInfo.Name });
        Eventually(() => client.Frame(Library.Now).Scene.All<Tactus.Games.N1Awkward.Thing>() is [{ N0: 2.5 }]);
        var generated = typeof(Tactus.Games.N1Awkward.PlayerEntity).Assembly.GetTypes()
            .Where(type => type.Namespace == "Tactus.Games.N1Awkward");
        Equal(generated.Any(type => typeof(Client).Assembly.GetType($"Tactus.{type.Name}")?.IsPublic == true), false);
        client.SetControls(new Tactus.Games.N1Awkward.Controls { Fire = 1, Fire_ = true });
        Equal(client.Send(new Tactus.Games.N1Awkward.ThingCommand { Write = [new() { Write = "x" }] }),
            SendResult.Queued);
        Eventually(() => client.Frame(Library.Now).NewestTick > 0 && client.Stats.CommandsConfirmed == 1);
    }

    public static void Prediction(string server)
    {
        Action<Prediction> predict = step =>
        {
            var own = step.OwnEntity!.Value;
            step.Edit(own).Set(own.Read<Rider>() with { Gold = 41 });
            if (step.Scene.Find(new EntityId(50)) is { } shot) step.Edit(shot);
            else step.Spawn(new EntityId(50), new Everything { Level = 7 }).Set("label", "shot");
            step.Play("flash", 1, "red"u8);
        };
        Prediction kept = default;
        using var client = new Client(new ClientOptions { Server = server, Predict = step => predict(kept = step) });
        GC.Collect();
        Frame frame = default;
        Eventually(() =>
            (frame = client.Frame(Library.Now)).Effects is [{ Number: 1 } effect] && effect.Name.Is("flash"));
        Eventually(() => (frame = client.Frame(Library.Now)).Scene.All<Everything>() is [{ Level: 7 } shot] &&
            shot.Label.Is("shot"));
        Equal(frame.OwnEntity!.Value.Read<Rider>().Gold, 41);
        Error(TactusError.Stale, "stale", () => kept.Play("late", 2));

        void ThrowsFromFrame(TactusError code, string words, Action<Prediction> misuse)
        {
            predict = misuse;
            Error(code, words, () => client.Frame(Library.Now));
        }
        var drawn = frame.OwnEntity.Value;
        ThrowsFromFrame(TactusError.Stale, "its own step's scene", step => step.Edit(drawn));
        ThrowsFromFrame(TactusError.Predicting, "cannot call its client", _ => client.Dispose());
        Equal(client.State, ClientState.Playing);
    }
}
