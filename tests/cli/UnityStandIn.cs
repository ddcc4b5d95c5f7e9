// Stands in for the parts of Unity that SinewEvents.cs uses, as the Scripting API gives them, and imports one model:
//   MODEL TAKE:FIRST:LAST,.. [CLIP:TAKE:FIRST:LAST[:mirror],..]     at 10 fps
// Each clip starts with an event of the user's and a stale one of ours.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

namespace UnityEngine
{
    public class GameObject { }
    public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }

    public sealed class AnimationEvent
    {
        public string functionName, stringParameter;
        public float floatParameter, time;
        public SendMessageOptions messageOptions;
    }

    public sealed class AnimationClip
    {
        public string name;
        public float frameRate, length;
        internal AnimationEvent[] stored;
    }

    public struct Mathf
    {
        public static float Clamp(float value, float min, float max) => Math.Min(Math.Max(value, min), max);
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json)
        {
            var tokens = new Queue<string>(Regex.Matches(json, @"""(\\.|[^""])*""|[-+.\w]+|[^\s,:]").Cast<Match>().Select(m => m.Value));
            try { return (T)Read(tokens, typeof(T)); }
            catch (Exception) { throw new ArgumentException("JSON parse error"); }
        }

        static object Read(Queue<string> tokens, Type type)
        {
            string token = tokens.Dequeue();
            if (token == "[")
            {
                var items = new System.Collections.ArrayList();
                while (tokens.Peek() != "]") items.Add(Read(tokens, type?.GetElementType()));
                tokens.Dequeue();
                return type == null ? null : items.ToArray(type.GetElementType());
            }
            if (token != "{") return type == null ? null : Convert.ChangeType(token.Trim('"'), type, CultureInfo.InvariantCulture);
            var made = type != null && type.IsSerializable ? Activator.CreateInstance(type) : null;
            while ((token = tokens.Dequeue()) != "}")
            {
                var field = made?.GetType().GetField(token.Trim('"'));
                var value = Read(tokens, field?.FieldType);
                field?.SetValue(made, value);
            }
            return made;
        }
    }
}

namespace UnityEditor
{
    public class AssetImporter { }
    public class ModelImporter : AssetImporter { public ModelImporterClipAnimation[] clipAnimations, defaultClipAnimations; }

    public sealed class ModelImporterClipAnimation
    {
        public string name, takeName;
        public float firstFrame, lastFrame;
        public bool mirror;
    }

    public class AssetImportContext
    {
        public void DependsOnSourceAsset(string path) => Console.WriteLine("depends " + path);
        public void LogImportError(string msg, object obj = null) => Console.WriteLine("error " + msg);
        public void LogImportWarning(string msg, object obj = null) => Console.WriteLine("warning " + msg);
    }

    public class AssetPostprocessor
    {
        public string assetPath;
        public AssetImporter assetImporter;
        public AssetImportContext context = new AssetImportContext();
        public virtual uint GetVersion() => 0;
    }

    public static class AnimationUtility
    {
        public static AnimationEvent[] GetAnimationEvents(AnimationClip clip) => clip.stored;
        public static void SetAnimationEvents(AnimationClip clip, AnimationEvent[] events) => clip.stored = events;
    }
}

static class Program
{
    static ModelImporterClipAnimation ClipOf(string text)
    {
        var parts = text.Split(':');
        return new ModelImporterClipAnimation
        {
            name = parts[0], takeName = parts[1], firstFrame = int.Parse(parts[2]), lastFrame = int.Parse(parts[3]), mirror = parts.Length > 4,
        };
    }

    static void Send(object receiver, string message, params object[] arguments) =>
        receiver.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(receiver, arguments);

    static void Main(string[] words)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var importer = new ModelImporter
        {
            defaultClipAnimations = words[1].Split(',').Select(take => ClipOf(take.Split(':')[0] + ":" + take)).ToArray(),
            clipAnimations = words.Skip(2).SelectMany(word => word.Split(',')).Select(ClipOf).ToArray(),
        };
        var script = new Sinew.SinewEvents { assetPath = words[0], assetImporter = importer };
        Send(script, "OnPreprocessModel");
        foreach (var each in words.Length > 2 ? importer.clipAnimations : importer.defaultClipAnimations)
        {
            var clip = new AnimationClip { name = each.name, frameRate = 10, length = (each.lastFrame - each.firstFrame) / 10 };
            clip.stored = new[] { "Mine", "OnSinewEvent" }.Select(name => new AnimationEvent { functionName = name, stringParameter = "Old" }).ToArray();
            Send(script, "OnPostprocessAnimation", new GameObject(), clip);
            var events = clip.stored.Select(e => $"{e.functionName}({e.stringParameter} {e.floatParameter:0.###})@{e.time:0.###}");
            Console.WriteLine(clip.name + " " + string.Join(" ", events));
        }
    }
}
