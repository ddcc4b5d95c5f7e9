import "./rigs.css";
import "./panel";
import "./poses";
