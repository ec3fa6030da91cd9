using System.Reflection;

// Usage: Checks offline RECORDING | awkward ADDRESS | prediction ADDRESS | reading ADDRESS | load
//             | arena ADDRESS SECONDS | hockey ADDRESS SECONDS
switch (args[0])
{
    case "offline":
        foreach (var check in typeof(OfflineChecks).GetMethods(
            BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
        {
            check.Invoke(new OfflineChecks(args[1]), null);
            Console.WriteLine(check.Name);
        }
        break;
    case "awkward": OnlineChecks.AwkwardNames(args[1]); break;
    case "prediction": OnlineChecks.Prediction(args[1]); break;
    case "arena": Playing.Arena(args[1], int.Parse(args[2])); break;
    case "hockey": Playing.Hockey(args[1], int.Parse(args[2])); break;
    case "reading": Reading.Measure(args[1]); break;
    default:
        Console.WriteLine(
        Expect.Error(TactusError.Library, "", () => _ = new Client(new ClientOptions())).Message); break;
}
